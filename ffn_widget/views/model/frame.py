"""The model view's frame."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ffn_widget.models.answers import NEAR_SILENT, SWAPS, sign_of
from ffn_widget.models.controls import merged
from ffn_widget.models.experiments import experiment
from ffn_widget.ui.frame import NO_IMAGE, Frame, image_columns, span
from ffn_widget.ui.markup import captions
from ffn_widget.views.model.settings import Chosen
from ffn_widget.views.real.available import AvailableModels
from ffn_widget.views.real.frame import AddedControls, about_the_run, shown

# Full colour from here on: a few units are thirty times as strong, and would hide the rest.
LIMIT = 2

say = captions("model")


def _columns(width: int) -> int:
    """Units in each line of the picture, which is at least three times as wide as it is high."""
    return width // max(n for n in range(1, math.isqrt(width // 3 + 1) + 1) if width % n == 0)


def _places(units: list[int], width: int) -> dict[str, Any]:
    lines, columns = np.divmod(np.array(units, dtype=int), _columns(width))
    return {"x": (columns + 0.5).tolist(), "y": (-lines - 0.5).tolist()}


@dataclass(frozen=True)
class Parts:
    models: AvailableModels

    def prompt(self, chosen: Chosen) -> Frame:
        overview = chosen.ask(self.models)("overview")
        columns = _columns(overview["width"])
        return Frame(
            props={
                "units_plot_x": span(-1, columns + 1),
                "units_plot_y": span(-overview["width"] // columns - 1, 1),
            },
            html={
                **about_the_run(self.models, chosen.model, chosen.text(self.models)),
                "pushers": say.pushers(overview["pushers"], overview["likeliest"][0][0]),
            },
        )

    def units(self, chosen: Chosen, block: int, position: int) -> Frame:
        ask = chosen.ask(self.models)
        overview, width = ask("overview"), ask("overview")["width"]
        html = {
            "units-title": say.units_title(width, block, overview["tokens"][position]),
            "layout": say.layout(_columns(width)),
        }
        if not chosen.offers(self.models, "units", block, position):
            nothing = {"all_units": NO_IMAGE, "strongest": _places([], width)}
            return Frame(nothing, html=html | {"units": say.units_not_recorded()})
        units = ask("units", block, position)
        values = np.array(units["tenths"]) / 10
        picture = values.reshape(-1, _columns(width))
        lines, columns = picture.shape
        strongest = [(unit, values[unit]) for unit in units["strongest"]]
        return Frame(
            data={
                "all_units": image_columns(picture, (0, -lines, columns, lines), decimals=1),
                "strongest": _places(units["strongest"], width),
            },
            html=html | {"units": say.units(strongest, units["silent"], width, NEAR_SILENT)},
        )

    def silenced(self, chosen: Chosen, block: int, silence: int) -> Frame:
        overview = chosen.ask(self.models)("overview")
        here = [unit for b, unit, _ in overview["pushers"][:silence] if b == block]
        return Frame(
            data={"silenced": _places(here, overview["width"])},
            html={"silenced": say.silenced(here, silence)},
        )

    def unit(self, chosen: Chosen, block: int, position: int, unit: int, any_unit: str) -> Frame:
        ask, unit = chosen.ask(self.models), int(any_unit or unit)
        sign = sign_of(ask, block, position, unit)
        overview, answer = ask("overview"), ask("unit", block, unit, sign)
        values = (tenths / 10 for tenths in answer["tenths"])
        firing = list(zip(map(shown, overview["tokens"]), values, strict=True))
        word, is_top = overview["likeliest"][0][0], unit == overview["top_pushers"][block]
        push = say.push(word, answer["push"], is_top, word in answer["promoted"])
        return Frame(
            html={
                "memory-title": say.memory_title(block, unit, sign, *firing[position]),
                "push": push if position == len(firing) - 1 else "",
                "firing": say.firing(firing),
                "promoted": say.promoted([shown(token) for token in answer["promoted"]]),
            }
        )

    def contexts(
        self, chosen: Chosen, block: int, position: int, unit: int, any_unit: str
    ) -> Frame:
        ask, unit = chosen.ask(self.models), int(any_unit or unit)
        found = ask("contexts", block, unit, sign_of(ask, block, position, unit))
        return Frame(html={"contexts": say.contexts(found)})

    def outcome(
        self, chosen: Chosen, block: int, silence: int, swap: str, added: AddedControls
    ) -> Frame:
        model, text, ask = chosen.model, chosen.text(self.models), chosen.ask(self.models)
        swapped = next(((block, name) for name in SWAPS if name == swap), None)
        before, after = ask("overview")["likeliest"], ask("outcome", silence, swapped)["likeliest"]
        scale = min(1, max(1.25 * before[0][1], after[0][1]))

        controls = merged(self.models.controls(model, text), added.of(text))
        tried, edited = experiment(ask, text, controls, silence, swapped), bool(silence or swapped)
        return Frame(
            html={
                "before": say.likeliest("before", before, scale),
                "after": say.likeliest("after" if edited else "unedited", after, scale),
                "controls": say.controls(tried, silence, swapped),
                "verdict": say.verdict(tried, after[0])
                if edited
                else say.prediction(self.models.titles[model], tried.edited),
            }
        )

    def collapse(self, chosen: Chosen, block: int) -> Frame:
        ask = chosen.ask(self.models)
        overview, result = ask("overview"), ask("collapse", block)
        tell = say.no_collapse if overview["gated"] else say.collapse
        return Frame(html={"collapse": tell(block, overview["activation"], **result)})


def still_reading() -> Frame:
    return Frame(html={"contexts": say.contexts(None)})
