"""The prediction view's frame: a stack of blocks, whose shares add up to a word's score."""

from dataclasses import dataclass
from itertools import accumulate, chain, pairwise
from typing import Any

from ffn_widget.ui.frame import Frame
from ffn_widget.ui.link import Link
from ffn_widget.ui.markup import captions
from ffn_widget.views.prediction.settings import text_of
from ffn_widget.views.real.available import AvailableModels
from ffn_widget.views.real.frame import about_the_run

CLOSE = 0.1  # Two sums that differ by less than this share of the larger are about the same.

say = captions("prediction")


@dataclass(frozen=True)
class Bar:
    value: float
    left: float  # in percent of the picture's width
    width: float


def _levels(shares: dict[str, Any]) -> list[float]:
    """The score from 0, after the embedding, and after each sublayer."""
    sublayers = chain(*zip(shares["attention"], shares["ffn"], strict=True))
    return list(accumulate([0, shares["rest"], *sublayers]))


def _writer(attention: float, ffn: float, start: float) -> str:
    attention, ffn, start = (round(share, 2) for share in (attention, ffn, start))  # as shown
    if start > max(attention, ffn, 0):
        return "start"
    if max(attention, ffn) <= 0:
        return "neither"
    if abs(attention - ffn) < CLOSE * max(attention, ffn):
        return "both"
    return "ffn" if ffn > attention else "attention"


def _last_piece(overview: dict[str, Any]) -> str:
    """The last token, if it is only the end of a word. A model of characters has its own note."""
    tokens = [] if "characters" in overview else overview["tokens"]
    is_piece = len(tokens) > 1 and (tokens[-2][-1:] + tokens[-1]).isalpha()
    return str(tokens[-1]) if is_piece else ""


@dataclass(frozen=True)
class Parts:
    models: AvailableModels

    def contributions(self, model: str, example: int, prompt: str, word: int) -> Frame:
        text = text_of(self.models, model, example, prompt)
        ask = self.models.ask(model, text)
        (followed, chance), answer = ask("overview")["likeliest"][word], ask("contributions")
        shares, leaders = answer["words"][word], answer["leaders"]
        every = [level for each in answer["words"] for level in _levels(each)]
        low, extent = min(every), max(every) - min(every) or 1  # one scale for all the words

        def bar(start: float, end: float) -> Bar:
            left, width = min(start, end) - low, abs(end - start)
            return Bar(end - start, round(100 * left / extent, 1), round(100 * width / extent, 1))

        levels, pushers = _levels(shares), ask("overview")["top_pushers"]
        start, *steps = (bar(*pair) for pair in pairwise(levels))
        links = [self._link_to(model, text, block, unit) for block, unit in enumerate(pushers)]
        blocks = list(zip(steps[::2], steps[1::2], leaders[2::2], links, strict=True))
        largest = max(0.01, *(step.value for step in steps))
        sums = sum(shares["attention"]), sum(shares["ffn"]), start.value
        return Frame(
            html={
                **about_the_run(self.models, model, text),
                "title": say.title(text, followed, chance, _last_piece(ask("overview"))),
                "shares": say.shares(followed, start, leaders[0], blocks, largest),
                "verdict": say.verdict(followed, _writer(*sums), *sums, levels[-1]),
                "stops": say.stops(followed, [start, *steps], shares["chances"], leaders),
            },
            css={"zero": bar(0, 0).left},
        )

    def _link_to(self, model: str, text: str, block: int, unit: int) -> str:
        """The Model view opens on the unit of this block that pushes the prediction most."""
        known = self.models.examples(model)
        which = {"example": str(known.index(text))} if text in known else {"prompt": text}
        return Link("model", {"model": model, **which, "block": str(block), "unit": str(unit)}).href
