"""The page's title, style and script: the same live and exported."""

from functools import cache

from ffn_widget.common.language import N_
from ffn_widget.common.resources import ASSETS, asset
from ffn_widget.ui.linker import link

TITLE = N_("The feed-forward network")
_BASE_STYLES = ("page.css", "controls.css", "figures.css")


@cache
def script(backend: str) -> str:
    """One module: every feature, then the back end, which opens the page and answers it."""
    features = sorted(f"features/{path.name}" for path in ASSETS.glob("script/features/*.js"))
    return link([*features, f"{backend}.js"], lambda name: asset(f"script/{name}"))


@cache
def stylesheet() -> str:
    """The base styles first, so that the other files and each view's own can override them."""
    others = sorted(path for path in ASSETS.glob("style/*.css") if path.name not in _BASE_STYLES)
    views = sorted(ASSETS.glob("views/*/style.css"))
    paths = [*(ASSETS / "style" / name for name in _BASE_STYLES), *others, *views]
    return "\n".join(path.read_text(encoding="utf-8") for path in paths)
