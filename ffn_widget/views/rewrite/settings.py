"""The rewrite view's settings. What is typed takes the place of that part of the example."""

from collections.abc import Callable
from typing import Any

import param

from ffn_widget.common.language import N_
from ffn_widget.models.controls import CONTROL_KINDS
from ffn_widget.models.rewrites import rewrite_examples
from ffn_widget.ui.settings import Options, choice, control
from ffn_widget.views.real import settings as real
from ffn_widget.views.real.catalogue import Catalogue


def _edited(example: int, subject: str, prompt: str) -> str:
    return rewrite_examples()[example].varied(subject, "", prompt, ()).prompt


def _name_box(label: str, doc: str, check: Callable[..., str]) -> Any:
    return param.String(default="", label=label, doc=doc, metadata=control("text", check=check))


def declare(catalogue: Catalogue) -> type[param.Parameterized]:
    def typed(download: str, model: str, text: str, usual: str) -> str:
        if text not in ("", usual):
            real.check_runs(catalogue, download, model, text)
        return text

    def check_subject(download: str, model: str, example: int, subject: str) -> str:
        case, subject = rewrite_examples()[example], " ".join(subject.split())
        typed(download, model, subject, case.subject)
        if subject not in ("", case.subject):  # It must fit into the example's texts too.
            varied = case.varied(subject, "", "", ())
            for text in (varied.prompt, *(text for _, text in varied.controls)):
                real.check_runs(catalogue, download, model, text)
        return subject

    def check_like(download: str, model: str, example: int, like: str) -> str:
        return typed(download, model, " ".join(like.split()), rewrite_examples()[example].like)

    def check_prompt(download: str, model: str, example: int, prompt: str) -> str:
        return typed(download, model, prompt, rewrite_examples()[example].prompt)

    def blocks(model: str) -> Options:
        """Early blocks work best: later ones have less left to act on the name."""
        count = catalogue.ask(model, catalogue.examples(model)[0])("overview")["blocks"]
        return Options.numbered([str(n) for n in range(count)], default=count // 7)

    class Settings(param.Parameterized):
        download = real.download_setting()
        model = real.model_setting(catalogue, clears=("block",))
        example = choice(
            N_("Start from"),
            lambda: Options.numbered([f"{e.subject} → {e.like}" for e in rewrite_examples()]),
            doc="Which of the example rewrites is shown, from 0.",
            kind="select",
            clears=("subject", "like", "prompt", *CONTROL_KINDS),
        )
        subject = _name_box(
            N_("Your own subject"), N_("The name whose facts are to change."), check_subject
        )
        like = _name_box(N_("Take it as"), N_("The name whose facts it is to get."), check_like)
        prompt = real.prompt_box(check_prompt)
        block = choice(N_("Block"), blocks, doc="The block that is changed, from 0.", kind="slider")
        whiten = param.Boolean(
            default=True,
            label=N_("Aim the edit narrowly (whiten)"),
            doc="Whether the key avoids what most text has in common.",
            metadata=control("switch"),
        )
        reworded = real.controls_setting(catalogue, "reworded", _edited)
        others = real.controls_setting(catalogue, "others", _edited)
        unrelated = real.controls_setting(catalogue, "unrelated", _edited)

    return Settings
