"""An interactive lesson on the transformer's feed-forward network.

These six names are the public interface. Everything else may change between releases.
"""

from typing import TYPE_CHECKING

from ffn_widget.core.counting import count_parameters
from ffn_widget.core.network import FeedForward, GatedFeedForward
from ffn_widget.models.loading import load_model
from ffn_widget.models.model import Edit

if TYPE_CHECKING:
    from panel.viewable import Viewable

__all__ = ["Edit", "FeedForward", "GatedFeedForward", "count_parameters", "load_model", "widget"]


def widget(view: str = "collapse", **settings: object) -> "Viewable":
    """One view as a Panel object. `settings` are its URL parameters, like `activation="none"`."""
    from ffn_widget.live import single_view  # Panel and Bokeh load only when they are needed.

    return single_view(view, settings)
