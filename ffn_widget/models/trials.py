"""What an edit does to its prompt and to the controls, and what that says about the edit."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from ffn_widget.models.answers import Ask, Swap
from ffn_widget.models.controls import CONTROL_KINDS, Controls
from ffn_widget.models.rewrites import RewriteCase

Finding = Literal["weak", "random", "broad", "wording", "untested", "specific"]


@dataclass(frozen=True)
class Effect:
    """What an edit does to the chance of one word after one prompt."""

    kind: str  # one of CONTROL_KINDS, or "edited" or "random" for the edited prompt
    text: str
    word: str
    before: float
    after: float
    known: bool = True  # A rewording says nothing if the model hardly expects the word there.

    @property
    def shown(self) -> tuple[int, int]:
        """In tenths of a percent, as the page rounds them, so that a learner can check."""
        before, after = (round(10 * float(f"{p:.1%}"[:-1])) for p in (self.before, self.after))
        return before, after

    @property
    def rose(self) -> bool:
        return self.shown[1] > self.shown[0]


@dataclass(frozen=True)
class Trial:
    """An edit is specific if it works in every wording, and nothing else is disturbed.

    This one works if it halves the word, and disturbs a word that it halves or doubles.
    """

    edited: Effect
    controls: Sequence[Effect]
    random: Sequence[Effect]  # the edited prompt, with a random edit of the same size instead

    def counts(self, effect: Effect) -> bool:
        return effect.known and effect.shown[0] > 0

    def works(self, effect: Effect) -> bool:
        before, after = effect.shown
        return self.counts(effect) and 2 * after <= before

    def disturbs(self, effect: Effect) -> bool:
        before, after = effect.shown
        return self.counts(effect) and not before / 2 < after < 2 * before

    def moves(self, effect: Effect) -> bool:
        """By the rule for its kind."""
        return self.disturbs(effect) if effect in self.bystanders else self.works(effect)

    @property
    def closest_draw(self) -> Effect:
        return min(self.random, key=lambda effect: effect.after)

    @property
    def bystanders(self) -> list[Effect]:
        """The controls that should stay as they were, the one that moves furthest first."""
        found = [e for e in self.controls if e.kind != "reworded"]
        return sorted(found, key=lambda e: -abs(e.shown[1] - e.shown[0]))

    @property
    def harmed(self) -> list[Effect]:
        return list(filter(self.disturbs, self.bystanders))

    @property
    def surviving(self) -> list[Effect]:
        reworded = [e for e in self.controls if e.kind == "reworded"]
        return [e for e in reworded if self.counts(e) and not self.works(e)]

    @property
    def missing(self) -> list[str]:
        tested = {e.kind for e in (*self.controls, *self.random) if self.counts(e)}
        return [kind for kind in (*CONTROL_KINDS, "random") if kind not in tested]

    @property
    def finding(self) -> Finding:
        if not self.works(self.edited):
            return "weak"
        if self.harmed:
            return "broad"
        if self.surviving:
            return "wording"
        if any(map(self.works, self.random)):
            return "random"
        return "untested" if self.missing else "specific"


class RewriteTrial(Trial):
    """A rewrite works if the new word doubles, and gains 5 points. Any damage makes a word fall.

    It claims to touch one name only, so a word that moves by a quarter counts as disturbed.
    """

    def counts(self, effect: Effect) -> bool:
        return effect.kind in ("edited", "reworded", "random") or super().counts(effect)

    def works(self, effect: Effect) -> bool:
        before, after = effect.shown
        return after >= max(2 * before, before + 50)

    def disturbs(self, effect: Effect) -> bool:
        before, after = effect.shown
        return self.counts(effect) and 4 * abs(after - before) >= before

    @property
    def closest_draw(self) -> Effect:
        return max(self.random, key=lambda effect: effect.after)


def trial(ask: Ask, prompt: str, controls: Controls, silence: int, swap: Swap) -> Trial:
    word, before = ask("overview")["likeliest"][0]
    baseline = ask("baseline", controls)
    if silence or swap:
        after = ask("outcome", silence, swap)["predicted"]
        chances = ask("elsewhere", controls, silence, swap)
    else:
        after, chances = before, [chance for _, chance, _ in baseline]
    return Trial(
        Effect("edited", prompt, word, before, after),
        [
            Effect(kind, text, its_word, old, new, known)
            for (kind, text), (its_word, old, known), new in zip(controls, baseline, chances)  # noqa: B905
        ],
        [Effect("random", prompt, word, before, new) for new in chances[len(controls) :]],
    )


def rewrite_trial(case: RewriteCase, answer: dict[str, Any]) -> RewriteTrial:
    texts = [("edited", case.prompt), *case.controls]
    numbers = zip(answer["words"], answer["before"], answer["after"])  # noqa: B905
    edited, *controls = (Effect(*text, *each) for text, each in zip(texts, numbers, strict=True))
    draws = answer["after"][len(texts) :]
    random = [Effect("random", case.prompt, edited.word, edited.before, new) for new in draws]
    return RewriteTrial(edited, controls, random)
