"""The model view's settings. Their options depend on which models a course has."""

from dataclasses import dataclass
from typing import Any

import param

from ffn_widget.common.errors import InputError, quoted
from ffn_widget.common.language import N_, _
from ffn_widget.models.answers import SILENCED, SWAPS, Ask, readable_units
from ffn_widget.models.controls import CONTROL_KINDS
from ffn_widget.ui.markup import activation_label
from ffn_widget.ui.settings import Options, choice, control
from ffn_widget.ui.spelling import whole_number
from ffn_widget.views.real import settings as real
from ffn_widget.views.real.available import AvailableModels
from ffn_widget.views.real.frame import shown


@dataclass(frozen=True)
class Chosen:
    model: str
    example: int
    prompt: str

    def text(self, models: AvailableModels) -> str:
        return self.prompt or models.examples(self.model)[self.example]

    def ask(self, models: AvailableModels) -> Ask:
        return models.ask(self.model, self.text(models))

    def offers(self, models: AvailableModels, *question: Any) -> bool:
        """An example offers what is recorded of it. If its text is typed, the model runs it."""
        is_run = bool(self.prompt) and models.runs(self.model)
        return is_run or not models.lacks(self.model, self.text(models), *question)


def declare(models: AvailableModels) -> type[param.Parameterized]:
    def edited(chosen: Chosen) -> str:
        return chosen.text(models)

    def check_unit(download: str, model: str, any_unit: str) -> str:
        if not any_unit.strip():
            return ""
        unit, width = whole_number(any_unit), real.shape_of(models, model)["width"]
        if unit is None or not 0 <= unit < width:
            values = {"unit": quoted(any_unit), "last": width - 1}
            raise InputError(_("There is no unit %(unit)s. Use 0 to %(last)s.", **values))
        models.load(model, bool(download))
        return str(unit)

    def blocks(chosen: Chosen) -> Options:
        count = chosen.ask(models)("overview")["blocks"]
        return Options.numbered([str(n) for n in range(count)], default=3 * count // 4)

    def positions(chosen: Chosen) -> Options:
        tokens = chosen.ask(models)("overview")["tokens"]
        last, has_all = len(tokens) - 1, chosen.offers(models, "units", 0, 0)
        return Options({n: shown(t) for n, t in enumerate(tokens) if has_all or n == last}, last)

    def units(chosen: Chosen, block: int, position: int) -> Options:
        is_brief = not chosen.offers(models, "units", block, position)
        readable = readable_units(chosen.ask(models), block, position, is_brief)
        return Options({unit: str(unit) for unit in readable}, readable[0])

    def swaps(chosen: Chosen) -> Options:
        has_all = chosen.offers(models, "outcome", 0, (0, SWAPS[0]))
        others = {name: activation_label(name) for name in SWAPS if has_all}
        return Options({"trained": N_("as trained"), **others}, "trained")

    unit_chosen = ("unit", "any_unit")
    token_chosen = ("position", *unit_chosen)

    class Settings(param.Parameterized):
        download = real.download_setting()
        model = real.model_setting(models, clears=("block", *token_chosen))
        example = real.example_setting(models.examples, clears=(*token_chosen, *CONTROL_KINDS))
        prompt = real.prompt_setting(models, clears=token_chosen, shows_units=True)
        block = choice(
            N_("Block"),
            blocks,
            doc="The block whose units are drawn, and whose activation can be changed, from 0.",
            kind="slider",
            clears=unit_chosen,
        )
        position = choice(
            N_("Token"),
            positions,
            doc="The token at which the units are drawn, from 0.",
            kind="chips",
            clears=unit_chosen,
        )
        unit = choice(
            N_("Unit"),
            units,
            doc="The unit that is read: one that pushes most, or one of the strongest.",
            kind="chips",
            clears=("any_unit",),
            replaced_by="any_unit",
        )
        any_unit = param.String(
            default="",
            label=N_("Any unit"),
            doc=N_("The number of any unit in this block, to read instead."),
            metadata=control("number", check=check_unit),
        )
        silence = choice(
            N_("Units to silence"),
            {str(n): n for n in SILENCED},
            0,
            doc="How many of the units that push the prediction most are set to 0.",
        )
        swap = choice(
            N_("This block’s activation"),
            swaps,
            doc="The activation that the chosen block is run with.",
        )
        reworded = real.controls_setting(models, "reworded", edited)
        others = real.controls_setting(models, "others", edited)
        unrelated = real.controls_setting(models, "unrelated", edited)

    return Settings
