"""The model view's settings. Their options depend on which models a course has."""

from functools import partial

import param

from ffn_widget.common.errors import InputError, quoted
from ffn_widget.common.language import N_, _
from ffn_widget.models.answers import SILENCED, SWAPS, Ask, readable_units
from ffn_widget.models.controls import CONTROL_KINDS
from ffn_widget.ui.markup import activation_label
from ffn_widget.ui.settings import Options, choice, control
from ffn_widget.ui.spelling import whole_number
from ffn_widget.views.real import settings as real
from ffn_widget.views.real.catalogue import Catalogue
from ffn_widget.views.real.frame import shown


def text_of(catalogue: Catalogue, model: str, example: int, prompt: str) -> str:
    return prompt or catalogue.examples(model)[example]


def declare(catalogue: Catalogue) -> type[param.Parameterized]:
    edited = partial(text_of, catalogue)

    def asker(model: str, example: int, prompt: str) -> Ask:
        return catalogue.ask(model, edited(model, example, prompt))

    def check_position(download: str, model: str, prompt: str, position: int) -> int:
        if catalogue.lacks_units(model, prompt, position):
            catalogue.load(model, bool(download))
        return position

    def check_unit(download: str, model: str, example: int, prompt: str, any_unit: str) -> str:
        if not any_unit.strip():
            return ""
        unit, width = whole_number(any_unit), asker(model, example, prompt)("overview")["width"]
        if unit is None or not 0 <= unit < width:
            values = {"unit": quoted(any_unit), "last": width - 1}
            raise InputError(_("There is no unit %(unit)s. Use 0 to %(last)s.", **values))
        catalogue.load(model, bool(download))
        return str(unit)

    def blocks(model: str, example: int, prompt: str) -> Options:
        count = asker(model, example, prompt)("overview")["blocks"]
        return Options.numbered([str(n) for n in range(count)], default=3 * count // 4)

    def positions(model: str, example: int, prompt: str) -> Options:
        """An example offers the tokens that are recorded. Typed, it offers all."""
        text, is_run = edited(model, example, prompt), prompt and catalogue.runs(model)
        tokens = catalogue.ask(model, text)("overview")["tokens"]
        labels = {
            place: shown(token)
            for place, token in enumerate(tokens)
            if is_run or not catalogue.lacks_units(model, text, place)
        }
        return Options(labels, len(tokens) - 1)

    def units(model: str, example: int, prompt: str, block: int, position: int) -> Options:
        readable = readable_units(asker(model, example, prompt), block, position)
        return Options({unit: str(unit) for unit in readable}, readable[0])

    unit_chosen = ("unit", "any_unit")
    token_chosen = ("position", *unit_chosen)

    class Settings(param.Parameterized):
        download = real.download_setting()
        model = real.model_setting(catalogue, clears=("block", *token_chosen))
        example = real.example_setting(catalogue.examples, clears=(*token_chosen, *CONTROL_KINDS))
        prompt = real.prompt_setting(catalogue, clears=token_chosen)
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
            check=check_position,
            clears=unit_chosen,
        )
        unit = choice(
            N_("Unit"),
            units,
            doc="The unit that is read as a memory: one that pushes most, or one of the strongest.",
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
            {N_("as trained"): "trained", **{activation_label(name): name for name in SWAPS}},
            "trained",
            doc="The activation that the chosen block is run with.",
        )
        reworded = real.controls_setting(catalogue, "reworded", edited)
        others = real.controls_setting(catalogue, "others", edited)
        unrelated = real.controls_setting(catalogue, "unrelated", edited)

    return Settings
