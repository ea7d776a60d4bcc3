"""The lab notebook's code, as it is handed out and as a student would complete it."""

import json
import re

from tests.helpers import ROOT

CELLS = json.loads((ROOT / "examples/train_and_collapse.ipynb").read_text("utf-8"))["cells"]


def sources(solved):
    """Solved, each exercise is replaced by the solution that the notebook offers for it."""
    prose = "".join("".join(cell["source"]) for cell in CELLS if cell["cell_type"] == "markdown")
    solutions = iter(re.findall(r"```python\n(.*?)```", prose, re.DOTALL))
    return [
        next(solutions) if solved and cell["metadata"].get("tags") else "".join(cell["source"])
        for cell in CELLS
        if cell["cell_type"] == "code"
    ]
