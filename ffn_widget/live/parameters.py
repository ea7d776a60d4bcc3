"""A view's settings and rows as the parameters of a widget."""

from typing import Any

import numpy as np
import param

from ffn_widget.ui.settings import Options, Setting
from ffn_widget.ui.view import View

NETWORK = frozenset({"ffn", "rows"})  # the parameters of a view that can show one's own
# A widget's read-only rows, each with its name in a `Trace` and its doc.
ROWS = {
    "input": ("x", "The chosen token’s row."),
    "hidden": ("hidden", "Its hidden units, after the activation. One layer has none."),
    "output": ("output", "Its output row."),
}


def python_name(setting: str) -> str:
    """`width` is Panel's."""
    return "units" if setting == "width" else setting


def python_value(value: Any) -> Any:
    """A state holds an array as tuples, so that it can be a cache's key."""
    return read_only(value) if isinstance(value, tuple) else value


def read_only(values: Any) -> Any:
    array = np.array(values, dtype=np.float64)
    array.flags.writeable = False
    return array


def objects(options: Options) -> Any:
    """A Selector's objects: by label, unless a label repeats, as a sentence's words may."""
    labelled = {label: value for value, label in options.labels.items()}
    return labelled if len(labelled) == len(options.labels) else list(options.labels)


def declare(view: View) -> dict[str, Any]:
    state = view.settings.resolve({}).state
    declared = {python_name(s.name): _parameter(s, state) for s in view.settings}
    if view.arrays:
        declared |= {name: param.Array(doc=doc, constant=True) for name, (_, doc) in ROWS.items()}
    return declared


def _parameter(setting: Setting, state: dict[str, Any]) -> Any:
    source = setting.parameter
    details = {"label": setting.label, "doc": source.doc, "allow_refs": True}
    if isinstance(source, param.Selector) and setting.options:
        details["objects"] = objects(setting.options(state))
    if isinstance(source, param.Number):
        details["bounds"] = source.bounds
    if source.allow_None and not isinstance(source, param.Selector):
        details["allow_None"] = True
    return type(source)(default=python_value(state[setting.name]), **details)
