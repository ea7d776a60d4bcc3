"""A view: settings, the functions that make its frame, and the plots that show a frame."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import param

from ffn_widget.common import language
from ffn_widget.ui import figures, markup
from ffn_widget.ui.about import about
from ffn_widget.ui.frame import Frame
from ffn_widget.ui.settings import SettingsFunction, ViewSettings

Part = Callable[..., Frame]


class View:
    """Each of the `parts` makes one share of the frame, from the settings that its parameters name.

    So a click recomputes only the parts that read what changed, and the export enumerates each
    part over its own few settings, not over the product of all.
    """

    def __init__(
        self,
        name: str,
        settings: type[param.Parameterized],
        parts: Sequence[Part],
        *,
        facts: Callable[[], Mapping[str, Any]] = dict,  # computed figures for layout and prose
        # Like a part, but gives the chosen token's `Trace`: the widget's input, hidden and output.
        arrays: Callable[..., Any] | None = None,
        # For a part that needs an optional slow call, what is shown until that is done.
        placeholders: Mapping[Callable[..., Frame], Callable[[], Frame]] = {},
    ) -> None:
        self.name = name
        self.placeholders = placeholders
        self.settings = ViewSettings(name, settings)
        self.parts = [SettingsFunction.of(part) for part in parts]
        self.arrays = SettingsFunction.of(arrays) if arrays else None
        self._facts = facts

    @cached_property
    def facts(self) -> Mapping[str, Any]:
        return self._facts()

    def shell(self, live: bool) -> dict[str, Any]:
        """What the browser needs once, before this view's first frame."""
        facts = self.facts
        folder = f"views/{self.name}"
        html = markup.render(
            f"{folder}/layout.html",
            view=self.name,
            about=about(self.name),
            settings=self.settings,
            live=live,
            prose=markup.prose(f"{folder}/prose.md", live=live, **facts),
            **facts,
        )
        settings = {
            s.name: {
                "label": language.translated(s.label),
                "kind": s.control.kind,
                "typed": s.typed,
                "shared": s.control.shared,
                "outlivesLinks": s.control.outlives_links,
                "clears": s.control.clears,
                "replacedBy": s.control.replaced_by,
            }
            for s in self.settings
        }
        return {
            "html": html,
            "plots": _plots(self.name, language.current()),
            "settings": settings,
            "figures": figures.for_browser(self.name, self.settings, self.parts),
        }


@cache
def _plots(view: str, code: str) -> dict[str, Any]:
    """What the view's plots.py builds, once for each language. Only this needs Bokeh."""
    module = f"ffn_widget.views.{view}.plots"
    built = import_module(module).build() if find_spec(module) else []
    plots: dict[str, Any] = import_module("ffn_widget.ui.charts").serialise(view, built)
    return plots
