"""The rewrite view's frame."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ffn_widget.models.rewrites import rewrite_examples
from ffn_widget.models.trials import rewrite_trial
from ffn_widget.ui.frame import Frame, image_columns, span
from ffn_widget.ui.markup import captions
from ffn_widget.views.real.catalogue import Catalogue
from ffn_widget.views.real.frame import typed_controls

GAP = 1  # between the product and its two factors, in cells

say, say_real = captions("rewrite"), captions("real")


def _outer_product(answer: dict[str, Any]) -> Frame:
    """The key stands to the left of the product, and the value lies above it."""
    key, value = (np.array(answer[n]) / (np.abs(answer[n]).max() or 1) for n in ("key", "value"))
    units, numbers = len(key), len(value)
    return Frame(
        data={
            "key": image_columns(key[:, None], (-1 - GAP, -units, 1, units)),
            "value": image_columns(value[None], (0, GAP, numbers, 1)),
            "change": image_columns(np.outer(key, value), (0, -units, numbers, units)),
        },
        props={
            "change_plot_x": span(-1.1 - GAP, numbers + 0.1),
            "change_plot_y": span(-units - 0.1, 1.1 + GAP),
        },
    )


@dataclass(frozen=True)
class Parts:
    catalogue: Catalogue

    def outcome(
        self,
        model: str,
        example: int,
        subject: str,
        like: str,
        prompt: str,
        block: int,
        whiten: bool,
        reworded: str,
        others: str,
        unrelated: str,
    ) -> Frame:
        start = rewrite_examples()[example]
        text = start.varied(subject, like, prompt, ()).prompt
        case = start.varied(
            subject, like, prompt, typed_controls(text, reworded, others, unrelated)
        )
        answer = self.catalogue.rewrite(model, case, block, whiten)
        recorded = bool(self.catalogue.recorded_rewrite(model, case, block, whiten))
        tried = rewrite_trial(case, answer)
        # The model itself must tell the two names apart, or there is nothing to move.
        differs = tried.works(replace(tried.edited, after=answer["goal"]))
        first = self.catalogue.ask(model, self.catalogue.examples(model)[0])("overview")
        return replace(
            _outer_product(answer),
            html={
                "source": say_real.source(self.catalogue.titles[model], recorded),
                "warnings": say_real.warnings(text.endswith(" "), False, first["added"]),
                "title": say.title(case, block),
                "factors": say.factors(len(answer["key"]), len(answer["value"]), *answer["shape"]),
                "controls": say.controls(tried),
                "verdict": say.verdict(case, tried, differs, answer),
            },
        )
