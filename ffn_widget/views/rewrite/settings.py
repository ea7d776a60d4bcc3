"""The rewrite view's settings. What is typed takes the place of that part of the example."""

from collections.abc import Callable
from functools import partial
from typing import Any

import param

from ffn_widget.common.language import N_
from ffn_widget.models.controls import CONTROL_KINDS
from ffn_widget.models.rewrites import (
    RewriteCase,
    main_examples,
    namesakes,
    rewrite_case,
    rewrite_examples,
    usual_block,
)
from ffn_widget.ui.settings import Options, choice, control
from ffn_widget.views.real import settings as real
from ffn_widget.views.real.catalogue import Catalogue


def case_of(
    catalogue: Catalogue,
    model: str,
    example: int,
    recorded_like: str = "",
    subject: str = "",
    like: str = "",
    prompt: str = "",
) -> RewriteCase:
    """The name that was chosen from the menu belongs to the example's subject alone."""
    typed = subject, like or ("" if subject else recorded_like), prompt
    return catalogue.own_case(model, *typed) or rewrite_case(example, *typed)


def _name_box(label: str, doc: str, check: Callable[..., str]) -> Any:
    details = control("text", check=check, placeholder=" ")  # The style sheet looks for this.
    return param.String(default="", label=label, doc=doc, metadata=details)


def declare(catalogue: Catalogue) -> type[param.Parameterized]:
    case_in = partial(case_of, catalogue)

    def edited(model: str, example: int, subject: str, like: str, prompt: str) -> str:
        return case_in(model, example, "", subject, like, prompt).prompt

    def block_count(model: str) -> int:
        return int(catalogue.ask(model, catalogue.examples(model)[0])("overview")["blocks"])

    def is_recorded(model: str, case: RewriteCase, block: int | None = None) -> bool:
        block = usual_block(block_count(model)) if block is None else block
        return bool(catalogue.recorded_rewrite(model, case, block, True))

    def check(download: str, model: str, case: RewriteCase, block: int | None = None) -> None:
        """Unless the rewrite is recorded, the model must be there and able to run all its texts."""
        if not is_recorded(model, case, block):
            for text in (case.subject, case.like, case.prompt, *(t for _, t in case.controls)):
                real.check_runs(catalogue, download, model, text)

    def subjects(model: str) -> Options:
        """The people of one group stand together."""
        if own := catalogue.own_case(model):
            return Options.numbered([own.subject])
        examples, labels = rewrite_examples(), {}
        for main in main_examples():
            for number, case in enumerate(examples):
                in_group = case.subject in namesakes(main.subject)
                if case is main or (in_group and is_recorded(model, rewrite_case(number))):
                    labels[number] = case.subject
        return Options(labels, 0)

    def likes(model: str, example: int) -> Options:
        start = catalogue.own_case(model) or rewrite_examples()[example]
        people = [
            n for n in namesakes(start.subject) if is_recorded(model, case_in(model, example, n))
        ]
        return Options({name: name for name in people or [start.like]}, start.like)

    def check_subject(download: str, model: str, example: int, subject: str) -> str:
        subject = " ".join(subject.split())
        check(download, model, case_in(model, example, "", subject))
        return subject

    def check_like(download: str, model: str, example: int, subject: str, like: str) -> str:
        like = " ".join(like.split())
        check(download, model, case_in(model, example, "", subject, like))
        return like

    def check_prompt(
        download: str,
        model: str,
        example: int,
        recorded_like: str,
        subject: str,
        like: str,
        prompt: str,
    ) -> str:
        check(download, model, case_in(model, example, recorded_like, subject, like, prompt))
        return prompt

    def blocks(model: str, example: int, recorded_like: str, subject: str, like: str) -> Options:
        count, case = block_count(model), case_in(model, example, recorded_like, subject, like)
        offered = [n for n in range(count) if catalogue.runs(model) or is_recorded(model, case, n)]
        return Options({n: str(n) for n in offered}, usual_block(count))

    def check_block(
        download: str,
        model: str,
        example: int,
        recorded_like: str,
        subject: str,
        like: str,
        block: int,
    ) -> int:
        check(download, model, case_in(model, example, recorded_like, subject, like), block)
        return block

    class Settings(param.Parameterized):
        download = real.download_setting()
        model = real.model_setting(catalogue, clears=("block",))
        example = choice(
            N_("Example"),
            subjects,
            doc="Which of the example subjects is rewritten, from 0.",
            kind="select",
            clears=("subject", "like", "prompt", *CONTROL_KINDS),
            replaced_by="subject",
        )
        recorded_like = choice(
            N_("Take it as"),
            likes,
            doc="The recorded name that the example's subject is taken as.",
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
        reworded = real.controls_setting(catalogue, "reworded", edited)
        others = real.controls_setting(catalogue, "others", edited)
        unrelated = real.controls_setting(catalogue, "unrelated", edited)

    return Settings
