"""The model view's settings. Their options depend on which models a course has."""

from collections.abc import Callable
from typing import Any

import param

from ffn_widget.core.activations import ACTIVATIONS
from ffn_widget.errors import InputError, quoted
from ffn_widget.models.answers import SILENCED, SWAPS, Ask, readable_units
from ffn_widget.models.controls import CONTROL_KINDS, MAX_CONTROLS, of_kind
from ffn_widget.models.model import MAX_TOKENS, check_length
from ffn_widget.ui.settings import Options, choice, control
from ffn_widget.ui.spelling import whole_number
from ffn_widget.views.real.catalogue import Catalogue


def text_of(catalogue: Catalogue, model: str, example: int, prompt: str) -> str:
    return prompt or catalogue.examples(model)[example]


def shown(token: str) -> str:
    """A token that is all spaces would be invisible."""
    return token if token.strip() else "␣" * len(token)


def declare(catalogue: Catalogue) -> type[param.Parameterized]:
    def asker(model: str, example: int, prompt: str) -> Ask:
        return catalogue.ask(model, text_of(catalogue, model, example, prompt))

    def check_model(download: str, model: str) -> str:
        if not catalogue.is_recorded(model, catalogue.examples(model)[0]):
            catalogue.load(model, bool(download))
        return model

    def check_prompt(download: str, model: str, prompt: str) -> str:
        if prompt and not catalogue.is_recorded(model, prompt):
            check_length(prompt)
            catalogue.load(model, bool(download)).count_tokens(prompt)
        return prompt

    def check_unit(download: str, model: str, example: int, prompt: str, any_unit: str) -> str:
        if not any_unit.strip():
            return ""
        unit, width = whole_number(any_unit), asker(model, example, prompt)("overview")["width"]
        if unit is None or not 0 <= unit < width:
            raise InputError(f"There is no unit {quoted(any_unit)}. Use 0 to {width - 1}.")
        catalogue.load(model, bool(download))
        return str(unit)

    def check_controls(download: str, model: str, example: int, prompt: str, lines: str) -> str:
        edited = text_of(catalogue, model, example, prompt)
        texts = [text for _, text in of_kind("", lines.splitlines(), edited)]
        for text in texts:
            runner = catalogue.load(model, bool(download))
            try:
                runner.count_tokens(text)
            except InputError as error:
                raise InputError(f"Cannot run {quoted(text)}. {error}") from error
        return "\n".join(texts)

    def added_controls(label: str, doc: str, check: Callable[..., str]) -> Any:
        doc = f"{doc} One a line, up to {MAX_CONTROLS}."
        return param.String(default="", label=label, doc=doc, metadata=control("area", check=check))

    def examples(model: str) -> Options:
        return Options.numbered(catalogue.examples(model))

    def blocks(model: str, example: int, prompt: str) -> Options:
        count = asker(model, example, prompt)("overview")["blocks"]
        return Options.numbered([str(n) for n in range(count)], default=3 * count // 4)

    def positions(model: str, example: int, prompt: str) -> Options:
        tokens = asker(model, example, prompt)("overview")["tokens"]
        return Options.numbered([shown(token) for token in tokens], default=len(tokens) - 1)

    def units(model: str, example: int, prompt: str, block: int, position: int) -> Options:
        readable = readable_units(asker(model, example, prompt), block, position)
        return Options({unit: str(unit) for unit in readable}, readable[0])

    unit_chosen = ("unit", "any_unit")
    token_chosen = ("position", *unit_chosen)

    class Settings(param.Parameterized):
        download = choice(
            "Download",
            ["", "yes"],
            "",
            doc="“yes” lets the server download a model that it does not have yet.",
            kind="hidden",
            live_only=True,
        )
        model = choice(
            "Model",
            lambda: Options(catalogue.titles, next(iter(catalogue.titles))),
            doc="The trained model, by its short name.",
            kind="select",
            check=check_model,
            clears=("block", *token_chosen),
        )
        example = choice(
            "Example",
            examples,
            doc="Which of the example prompts is shown, from 0.",
            kind="select",
            clears=("prompt", *token_chosen, *CONTROL_KINDS),
            replaced_by="prompt",
        )
        prompt = param.String(
            default="",
            label="Your own prompt",
            doc="Text that is run instead of the example.",
            metadata=control(
                "text",
                check=check_prompt,
                clears=token_chosen,
                placeholder=f"up to {MAX_TOKENS} tokens",
            ),
        )
        block = choice(
            "Block",
            blocks,
            doc="The block whose units are drawn, and whose activation can be changed, from 0.",
            kind="slider",
            clears=unit_chosen,
        )
        position = choice(
            "Token",
            positions,
            doc="The token at which the units are drawn, from 0.",
            kind="chips",
            clears=unit_chosen,
        )
        unit = choice(
            "Unit",
            units,
            doc="The unit that is read as a memory: one of the strongest, or one that pushes most.",
            kind="chips",
            clears=("any_unit",),
            replaced_by="any_unit",
        )
        any_unit = param.String(
            default="",
            label="Any unit",
            doc="The number of any unit in this block, to read instead.",
            metadata=control("number", check=check_unit),
        )
        silence = choice(
            "Silence top-pushing units",
            {str(n): n for n in SILENCED},
            0,
            doc="How many of the units that push the prediction most are set to 0.",
        )
        swap = choice(
            "This block’s activation",
            {"as trained": "trained", **{ACTIVATIONS[name].label: name for name in SWAPS}},
            "trained",
            doc="The activation that the chosen block is run with.",
        )
        reworded = added_controls(
            "The same fact in other words",
            "Stop before the word.",
            lambda download, model, example, prompt, reworded: check_controls(
                download, model, example, prompt, reworded
            ),
        )
        others = added_controls(
            "Other facts in the same words",
            "Change the subject.",
            lambda download, model, example, prompt, others: check_controls(
                download, model, example, prompt, others
            ),
        )
        unrelated = added_controls(
            "Unrelated text",
            "About something else.",
            lambda download, model, example, prompt, unrelated: check_controls(
                download, model, example, prompt, unrelated
            ),
        )

    return Settings
