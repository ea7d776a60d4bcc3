"""An interactive lesson on the transformer's feed-forward network.

These seven names are the public interface. Everything else may change between releases.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ffn_widget.core.network import FeedForward, GatedFeedForward
from ffn_widget.models.configs.counting import count_parameters

if TYPE_CHECKING:
    from panel.viewable import Viewable

    from ffn_widget.models.loading import load_model
    from ffn_widget.models.model import Edit
    from ffn_widget.teaching import lab

__all__ = [
    "Edit",
    "FeedForward",
    "GatedFeedForward",
    "count_parameters",
    "lab",
    "load_model",
    "widget",
]

_LAZY = {"Edit": "ffn_widget.models.model", "load_model": "ffn_widget.models.loading"}


def __getattr__(name: str) -> object:
    """Real models need libraries that Python in a browser does not have."""
    if name == "lab":
        return import_module("ffn_widget.teaching.lab")
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LAZY[name]), name)


def widget(view: str = "collapse", **settings: object) -> "Viewable":
    """One view as a Panel component, whose settings are its parameters.

    Each takes a value, as in `activation="none"`, or a reference, such as a Panel widget. With
    `ffn`, and perhaps `rows`, it shows your own network. With `model`, from `load_model`, the
    views of a real model show that one.
    """
    from ffn_widget.live import single_view  # Panel and Bokeh load only when they are needed.

    return single_view(view, settings)
