"""The rewrite view's settings. What is typed takes the place of that part of the example."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import param

from ffn_widget.common.language import N_
from ffn_widget.models import rewrites
from ffn_widget.models.controls import CONTROL_KINDS
from ffn_widget.models.rewrites import RewriteCase
from ffn_widget.ui.settings import Options, choice, control
from ffn_widget.views.real import settings as real
from ffn_widget.views.real.available import AvailableModels


@dataclass(frozen=True)
class Menus:
    model: str
    recorded_subject: str
    recorded_like: str

    def case(
        self, models: AvailableModels, subject: str = "", like: str = "", prompt: str = ""
    ) -> RewriteCase:
        """A typed subject replaces both of the chosen names."""
        names = (subject, like) if subject else (self.recorded_subject, like or self.recorded_like)
        start = rewrites.example_of(self.recorded_subject)
        own = models.own_case(self.model, *names, prompt)
        return own or rewrites.rewrite_case(start, *names, prompt)


def _name_box(label: str, doc: str, check: Callable[..., str]) -> Any:
    details = control("text", check=check, placeholder=" ")  # The style sheet looks for this.
    return param.String(default="", label=label, doc=doc, metadata=details)


def _pair(case: RewriteCase) -> str:
    """Words that open both names are said once, as in “The currency of Italy → Japan”."""
    opening = case.subject[: case.subject.rfind(" ") + 1]
    return f"{case.subject} → {case.like.removeprefix(opening)}"


def declare(models: AvailableModels) -> type[param.Parameterized]:
    def edited(menus: Menus, subject: str, like: str, prompt: str) -> str:
        return menus.case(models, subject, like, prompt).prompt

    def is_recorded(model: str, case: RewriteCase, block: int | None = None) -> bool:
        usual = rewrites.usual_block(real.shape_of(models, model)["blocks"])
        return bool(models.recorded_rewrite(model, case, usual if block is None else block, True))

    def check(download: str, model: str, case: RewriteCase, block: int | None = None) -> None:
        """Unless the rewrite is recorded, the model must be there and able to run all its texts."""
        if not is_recorded(model, case, block):
            for text in (case.subject, case.like, case.prompt, *(t for _, t in case.controls)):
                real.check_runs(models, download, model, text)

    def starts(model: str) -> list[RewriteCase]:
        return [own] if (own := models.own_case(model)) else rewrites.rewrite_examples()

    @cache
    def partners(model: str, name: str) -> list[str]:
        """The people whom this one is recorded as."""
        people = rewrites.namesakes(name)
        return [p for p in people if is_recorded(model, Menus(model, name, p).case(models))]

    def subjects(model: str, example: int) -> Options:
        names = []
        for start in starts(model):
            people = rewrites.namesakes(start.subject)
            names += [start.subject, *(name for name in people if partners(model, name))]
        return Options({name: name for name in names}, starts(model)[example].subject)

    def likes(model: str, recorded_subject: str) -> Options:
        start = models.own_case(model) or rewrites.example_of(recorded_subject)
        usual = start.subject if recorded_subject == start.like else start.like
        return Options({name: name for name in (usual, *partners(model, recorded_subject))}, usual)

    def check_subject(download: str, menus: Menus, subject: str, given: dict[str, str]) -> str:
        """A recorded pair needs no model, though its subject with the example's other name may."""
        subject, like = (" ".join(name.split()) for name in (subject, given.get("like", "")))
        if not is_recorded(menus.model, menus.case(models, subject, like)):
            check(download, menus.model, menus.case(models, subject))
        return subject

    def check_like(download: str, menus: Menus, subject: str, like: str) -> str:
        check(download, menus.model, menus.case(models, subject, like := " ".join(like.split())))
        return like

    def check_prompt(download: str, menus: Menus, subject: str, like: str, prompt: str) -> str:
        check(download, menus.model, menus.case(models, subject, like, prompt))
        return prompt

    def check_block(download: str, menus: Menus, subject: str, like: str, block: int) -> int:
        check(download, menus.model, menus.case(models, subject, like), block)
        return block

    def blocks(menus: Menus, subject: str, like: str) -> Options:
        model, case = menus.model, menus.case(models, subject, like)
        count = real.shape_of(models, model)["blocks"]
        offered = [n for n in range(count) if models.runs(model) or is_recorded(model, case, n)]
        return Options({n: str(n) for n in offered}, rewrites.usual_block(count))

    typed = ("subject", "like", "prompt", *CONTROL_KINDS)

    class Settings(param.Parameterized):
        download = real.download_setting()
        model = real.model_setting(models, clears=("block",))
        example = choice(
            N_("Start from"),
            lambda model: Options.numbered([_pair(start) for start in starts(model)]),
            doc="Which of the example rewrites is shown, from 0.",
            kind="select",
            clears=("recorded_subject", "recorded_like", *typed),
            replaced_by="subject",
        )
        recorded_subject = choice(
            N_("Example"),
            subjects,
            doc="The recorded name that is rewritten, in place of the example's.",
            kind="select",
            clears=typed,
            replaced_by="subject",
        )
        recorded_like = choice(
            N_("Take it as"),
            likes,
            doc="The recorded name that it is taken as.",
            kind="select",
            clears=("like",),
            replaced_by="like",
        )
        subject = _name_box(
            N_("Your own subject"), N_("The name whose facts are to change."), check_subject
        )
        like = _name_box(N_("Take it as"), N_("The name whose facts it is to get."), check_like)
        prompt = real.prompt_box(check_prompt)
        block = choice(
            N_("Block"),
            blocks,
            doc="The block that is changed, from 0.",
            kind="slider",
            check=check_block,
        )
        whiten = param.Boolean(
            default=True,
            label=N_("Aim the edit narrowly (whiten)"),
            doc="Whether the key avoids what most text has in common.",
            metadata=control("switch"),
        )
        reworded = real.controls_setting(models, "reworded", edited)
        others = real.controls_setting(models, "others", edited)
        unrelated = real.controls_setting(models, "unrelated", edited)

    return Settings
