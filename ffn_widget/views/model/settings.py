"""The model view's settings. Their options depend on which models a course has."""

import param

from ffn_widget.core.activations import ACTIVATIONS
from ffn_widget.errors import InputError, quoted
from ffn_widget.models.model import MAX_TOKENS, check_length
from ffn_widget.models.study import SILENCED, SWAPS, Ask, readable_units
from ffn_widget.ui.settings import Options, control, whole_number
from ffn_widget.views.model.shelf import Shelf


def text_of(shelf: Shelf, model: str, example: int, prompt: str) -> str:
    return prompt or shelf.examples(model)[example]


def shown(token: str) -> str:
    """A token that is all spaces would be invisible."""
    return token if token.strip() else "␣" * len(token)


def declare(shelf: Shelf) -> type[param.Parameterized]:
    def asker(model: str, example: int, prompt: str) -> Ask:
        return shelf.ask(model, text_of(shelf, model, example, prompt))

    def check_model(download: str, model: str) -> str:
        if not shelf.is_recorded(model, shelf.examples(model)[0]):
            shelf.load(model, bool(download))
        return model

    def check_prompt(download: str, model: str, prompt: str) -> str:
        if prompt and not shelf.is_recorded(model, prompt):
            check_length(prompt)
            shelf.load(model, bool(download))._encode(prompt)
        return prompt

    def check_unit(download: str, model: str, example: int, prompt: str, any_unit: str) -> str:
        if not any_unit.strip():
            return ""
        unit, width = whole_number(any_unit), asker(model, example, prompt)("overview")["width"]
        if unit is None or not 0 <= unit < width:
            raise InputError(f"There is no unit {quoted(any_unit)}. Use 0 to {width - 1}.")
        shelf.load(model, bool(download))
        return str(unit)

    def examples(model: str) -> Options:
        return Options.numbered(shelf.examples(model))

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
        download = param.Selector(default="", objects=["", "yes"], metadata=control("hidden", live_only=True))
        model = param.Selector(
            label="Model",
            metadata=control(
                "select",
                options=lambda: Options(shelf.titles, next(iter(shelf.titles))),
                check=check_model,
                clears=("block", *token_chosen),
            ),
        )
        example = param.Selector(
            label="Example",
            metadata=control(
                "select", options=examples, clears=("prompt", *token_chosen), replaced_by="prompt"
            ),
        )
        prompt = param.String(
            default="",
            label="Your own prompt",
            metadata=control("text", check=check_prompt, clears=token_chosen, placeholder=f"up to {MAX_TOKENS} tokens"),
        )
        block = param.Selector(label="Block", metadata=control("slider", options=blocks, clears=unit_chosen))
        position = param.Selector(label="Token", metadata=control("chips", options=positions, clears=unit_chosen))
        unit = param.Selector(
            label="Unit",
            metadata=control("chips", options=units, clears=("any_unit",), replaced_by="any_unit"),
        )
        any_unit = param.String(default="", label="Any unit", metadata=control("number", check=check_unit))
        silence = param.Selector(
            default=0, objects={str(n): n for n in SILENCED}, label="Silence the top units"
        )
        swap = param.Selector(
            default="trained",
            objects={"as trained": "trained", **{ACTIVATIONS[name].label: name for name in SWAPS}},
            label="This block’s activation",
        )

    return Settings
