"""A view's figures: the parts of it that can be embedded alone, or saved as SVG."""

import tomllib
from collections.abc import Sequence
from typing import Any

from ffn_widget.common.language import N_, translated
from ffn_widget.common.resources import ASSETS
from ffn_widget.ui.settings import Setting, SettingsFunction, ViewSettings


def declared(view: str) -> dict[str, Any] | None:
    """The view's figures.toml. Without one, the page makes a figure of each plot."""
    path = ASSETS / f"views/{view}/figures.toml"
    if not path.exists():
        return None
    figures = tomllib.loads(path.read_text(encoding="utf-8"))
    return {name: {**f, "title": translated(N_(f["title"]))} for name, f in figures.items()}


def _follows(setting: Setting) -> list[str]:
    """The settings that choose this one's options or default."""
    functions = filter(None, (setting.control.options, setting.control.default))
    return [name for function in functions for name in SettingsFunction.of(function).reads]


def for_browser(
    view: str, settings: ViewSettings, parts: Sequence[SettingsFunction[Any]]
) -> dict[str, Any]:
    """The page sees which parts fill a figure, and so finds the controls that move it."""
    return {
        "declared": declared(view),
        "reads": [part.reads for part in parts],
        "follows": {s.name: follows for s in settings if (follows := _follows(s))},
    }
