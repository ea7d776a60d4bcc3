"""The page around the views, and its style and script: the same live and exported."""

from collections.abc import Mapping
from functools import cache

from ffn_widget.resources import asset
from ffn_widget.ui import markup

TITLE = "The feed-forward network"
_SHARED_SCRIPTS = ("controls", "plots", "tables", "panel", "share", "lesson")
_STYLESHEETS = ("page", "controls", "figures", "views")


@cache
def script(backend: str) -> str:
    """One module: the shared files, then `live` or `player`, which answers their requests."""
    return "\n".join(asset(f"script/{name}.js") for name in (*_SHARED_SCRIPTS, backend))


@cache
def stylesheet() -> str:
    return "\n".join(asset(f"style/{name}.css") for name in _STYLESHEETS)


def body(views: Mapping[str, str], live: bool) -> str:
    """`views` maps each view's name to its title."""
    return markup.render("page/body.html", title=TITLE, views=views, live=live, ending=_ending())


@cache
def _ending() -> str:
    return markup.prose("page/ending.md")
