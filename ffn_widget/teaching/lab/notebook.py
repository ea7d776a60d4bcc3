"""The lab's notebook, made from assets/lab/notebook.md."""

import json
import re
from typing import Any

from ffn_widget.common.resources import asset

_CODE = re.compile(r"^```python ?(exercise|solution|)\n(.*?)^```\n", re.MULTILINE | re.DOTALL)
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def notebook(solutions: bool) -> bytes:
    """With `solutions`, each exercise's cell holds its solution in place of the blanks."""
    pieces = _CODE.split(asset("lab/notebook.md"))
    cells: list[dict[str, Any]] = []
    for prose, kind, code in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=False):
        if prose.strip():
            cells.append({"cell_type": "markdown", "metadata": {}, "source": prose.strip()})
        if kind != ("exercise" if solutions else "solution"):
            cell = {"cell_type": "code", "metadata": {"tags": ["exercise"]} if kind else {}}
            cells.append(cell | {"source": code.strip(), "execution_count": None, "outputs": []})
    document = {
        "cells": [cell | {"id": f"cell-{number}"} for number, cell in enumerate(cells)],
        "metadata": {"kernelspec": _KERNEL},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(document, indent=1).encode()
