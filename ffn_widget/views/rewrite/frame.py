"""The rewrite view's frame."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ffn_widget.models.experiments import Experiment, effects_on, rewrite_experiment
from ffn_widget.models.rewrites import DRAWN_NUMBERS, RewriteCase, mention
from ffn_widget.ui.frame import Frame, image_columns
from ffn_widget.ui.markup import captions
from ffn_widget.views.real.available import AvailableModels
from ffn_widget.views.real.frame import AddedControls
from ffn_widget.views.real.settings import shape_of
from ffn_widget.views.rewrite.settings import Menus

SIDE = DRAWN_NUMBERS + 2  # The picture is square, so that it can be transposed in place.

say, say_real = captions("rewrite"), captions("real")


def _outer_product(key: list[float], value: list[float]) -> dict[str, Any]:
    """The key stands to the left of the product, and the value lies above it, after a gap."""
    picture = np.outer([1, 0, *key], [1, 0, *value])
    picture[0, 0] = 0
    lines, columns = picture.shape
    return image_columns(picture, (0, -lines, columns, lines))


def _obstacle(case: RewriteCase, tried: Experiment, goal: float) -> str:
    """Why the edit does not show on its own prompt. This is empty if it does."""
    spellings = mention(case.subject).findall(case.prompt)
    if not spellings:
        return "unnamed"
    if tried.works(tried.edited):
        return ""
    if case.subject not in spellings:
        return "spelling"
    # The model itself must tell the two names apart, or there is nothing to move.
    return "weak" if tried.works(replace(tried.edited, after=goal)) else "alike"


def _verdict(case: RewriteCase, tried: Experiment, answer: dict[str, Any]) -> str:
    words = effects_on("edited", case.prompt, answer["edited"])
    old, leader = max(words, key=lambda e: e.before), max(words, key=lambda e: e.after)
    found, surname = mention(case.subject).search(case.prompt), mention(case.subject.split()[-1])
    return str(
        say.verdict(
            case,
            tried,
            old,
            leader,
            obstacle=_obstacle(case, tried, answer["goal"]),
            goal=answer["goal"],
            spelling=found[0] if found else "",
            same_ending=[e for e in tried.side_effects if surname.search(e.text)],
            one_token=answer["one_token"],
            words_before=case.prompt[: found.start()] if found else "",
        )
    )


@dataclass(frozen=True)
class Parts:
    models: AvailableModels

    def outcome(
        self,
        menus: Menus,
        subject: str,
        like: str,
        prompt: str,
        block: int,
        whiten: bool,
        added: AddedControls,
    ) -> Frame:
        model, case = menus.model, menus.case(self.models, subject, like, prompt)
        case = case.with_controls(added.of(case.prompt))
        answer = self.models.rewrite(model, case, block, whiten)
        recorded = bool(self.models.recorded_rewrite(model, case, block, whiten))
        tried = rewrite_experiment(case, answer)
        overview = shape_of(self.models, model)
        boxes = ("subject", "like", "prompt") if self.models.facts["runs"] else ()
        return Frame(
            data={"change": _outer_product(answer["key"], answer["value"])},
            html={
                "source": say_real.source(self.models.titles[model], recorded),
                "warnings": say_real.warnings(case.prompt.endswith(" "), False, overview),
                **{box: say.plain(getattr(case, box)) for box in boxes},
                "title": say.title(case),
                "factors": say.factors(case, block, answer),
                "controls": say.controls(tried),
                "verdict": _verdict(case, tried, answer),
            },
        )
