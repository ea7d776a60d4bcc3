"""The model, the prompt box and the added controls, for any view of a real model."""

from collections.abc import Callable, Sequence
from typing import Any

import param

from ffn_widget.common.errors import InputError, quoted
from ffn_widget.common.language import N_, _
from ffn_widget.models.controls import of_kind
from ffn_widget.models.encoder import check_length
from ffn_widget.ui.settings import Options, SettingsFunction, State, choice, control
from ffn_widget.views.real.available import AvailableModels, consent

_ADDED = {
    "reworded": (
        N_("The same fact in other words"),
        N_("Stop before the word. One a line, up to 5."),
    ),
    "others": (
        N_("Other facts in similar words"),
        N_("Change the subject. One a line, up to 5."),
    ),
    "unrelated": (N_("Unrelated text"), N_("About something else. One a line, up to 5.")),
}


def shape_of(models: AvailableModels, model: str) -> Any:
    """The overview of any prompt gives the model's sizes, and what its tokenizer adds."""
    return models.ask(model, models.examples(model)[0])("overview")


def download_setting() -> Any:
    doc = "Set by the button that agrees to a download. A link cannot set it."
    metadata = control("hidden", check=consent)
    return param.String(default="", label="Download", doc=doc, metadata=metadata)


def model_setting(models: AvailableModels, clears: tuple[str, ...]) -> Any:
    def check(download: str, model: str) -> str:
        if not models.is_recorded(model, models.examples(model)[0]):
            models.load(model, bool(download))
        return model

    return choice(
        N_("Model"),
        lambda: Options(models.titles, next(iter(models.titles))),
        doc="The trained model, by its short name.",
        kind="select",
        check=check,
        clears=clears,
    )


def example_setting(examples: Callable[[str], Sequence[str]], clears: tuple[str, ...]) -> Any:
    return choice(
        N_("Example"),
        lambda model: Options.numbered(examples(model)),
        doc="Which of the example prompts is shown, from 0.",
        kind="select",
        clears=("prompt", *clears),
        replaced_by="prompt",
    )


def prompt_setting(
    models: AvailableModels, clears: tuple[str, ...], shows_units: bool = False
) -> Any:
    """Most prompts are recorded without all of their units, which only the model can give."""

    def check(download: str, model: str, prompt: str) -> str:
        lacks_units = models.runs(model) and models.lacks(model, prompt, "units", 0, 0)
        if (shows_units and lacks_units) or (prompt and not models.is_recorded(model, prompt)):
            check_runs(models, download, model, prompt)
        return prompt

    return prompt_box(check, clears, placeholder=N_("Type a prompt"))


def prompt_box(
    check: Callable[..., str], clears: tuple[str, ...] = (), placeholder: str = " "
) -> Any:
    return param.String(
        default="",
        label=N_("Your own prompt"),
        doc=N_("Text that is run instead of the example."),
        metadata=control("text", check=check, clears=clears, placeholder=placeholder),
    )


def check_runs(models: AvailableModels, download: str, model: str, text: str) -> None:
    """Loads the model, or offers to download it. What can be refused without it comes first."""
    check_length(text)
    models.load(model, bool(download))(text)


def controls_setting(models: AvailableModels, kind: str, edited: Callable[..., str]) -> Any:
    """A box for controls of one kind. `edited` gives their prompt, from the settings it names."""
    prompt_of = SettingsFunction.of(edited)

    def check(state: State) -> str:
        texts = [text for _kind, text in of_kind(kind, state[kind].splitlines(), prompt_of(state))]
        for text in texts:
            encode = models.load(state["model"], bool(state["download"]))
            try:
                encode(text)
            except InputError as error:
                cause = _("Cannot run %(text)s.", text=quoted(text))
                raise InputError(f"{cause} {error}") from error
        return "\n".join(texts)

    def adapt(state: State) -> str:
        if state[kind].strip():  # A download is offered before anything is dropped.
            models.load(state["model"], bool(state["download"]))
        return check({**state, kind: "\n".join(_carried_over(kind, state, prompt_of))})

    reads = ["download", "model", "example", *prompt_of.reads, kind]
    checked, adapted = (SettingsFunction.reading(reads, each) for each in (check, adapt))
    (label, doc), metadata = _ADDED[kind], control("area", check=checked, adapt=adapted)
    return param.String(default="", label=label, doc=doc, metadata=metadata)


def _carried_over(kind: str, state: State, prompt_of: SettingsFunction[str]) -> list[str]:
    """Controls belong to their prompt. They pass to a new prompt only if it was one of them.

    A rewording belongs to its fact, so it passes only to another rewording.
    """
    earlier, prompt = state["earlier"], prompt_of(state).strip()
    typed = {name: earlier.get(name, "") for name in ("subject", "like", "prompt")}
    example = str(state["example"])
    same_example = state["prompt"] or earlier.get("example", example) == example
    is_unchanged = same_example and prompt_of({**state, **typed}) == prompt_of(state)
    related = ("reworded",) if kind == "reworded" else ("reworded", "others", kind)
    if is_unchanged or any(prompt in earlier.get(each, "").splitlines() for each in related):
        return [line for line in state[kind].splitlines() if line.strip() != prompt]
    return []
