"""What an edit does to its prompt and to the controls, and what that says about the edit."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from ffn_widget.models.answers import Ask, Swap
from ffn_widget.models.controls import CONTROL_KINDS, Controls
from ffn_widget.models.rewrites import RewriteCase

# Many rare words double under any edit. Such a word counts only if it also moves by this much.
NOTICEABLE = 0.02

Finding = Literal["weak", "random", "broad", "wording", "untested", "specific"]
Changes = Sequence[Sequence[Any]]  # what `ModelAnalysis.changes` gives for one prompt


@dataclass(frozen=True)
class Effect:
    """What an edit does to the chance of one word after one prompt."""

    kind: str  # one of CONTROL_KINDS, or "edited" or "random" for the edited prompt
    text: str
    word: str
    before: float
    after: float
    known: bool = True  # A rewording says nothing if the model hardly expects the word there.
    followed: bool = True  # Each prompt follows one word. Others are shown only if they move.
    takes_lead: bool = False  # The edit has made it the likeliest word.

    @cached_property
    def shown(self) -> tuple[int, int]:
        """In tenths of a percent, as the page rounds them, so that a learner can check."""
        before, after = (round(10 * float(f"{p:.1%}"[:-1])) for p in (self.before, self.after))
        return before, after

    @property
    def gain(self) -> int:
        return self.shown[1] - self.shown[0]

    @property
    def should_stay(self) -> bool:
        return self.kind in ("others", "unrelated")


@dataclass(frozen=True)
class Experiment:
    """An edit is specific if it works in every wording, and disturbs no word of any other prompt.

    This kind of edit works if it halves its word. It disturbs a word that it halves or doubles.
    """

    edited: Effect
    controls: Sequence[Effect]
    random: Sequence[Effect]  # the edited prompt, with a random edit of the same size instead

    def counts(self, effect: Effect) -> bool:
        return not effect.followed or (effect.known and effect.shown[0] > 0)

    def works(self, effect: Effect) -> bool:
        before, after = effect.shown
        return self.counts(effect) and 2 * after <= before

    def moves_far(self, before: int, after: int) -> bool:
        return not before / 2 < after < 2 * before

    def disturbs(self, effect: Effect) -> bool:
        matters = self.counts(effect) if effect.followed else abs(effect.gain) >= 1000 * NOTICEABLE
        return effect.takes_lead or (matters and self.moves_far(*effect.shown))

    def is_marked(self, effect: Effect) -> bool:
        return self.disturbs(effect) if effect.should_stay else self.works(effect)

    @property
    def closest_draw(self) -> Effect:
        return min(self.random, key=lambda effect: effect.after)

    @cached_property
    def side_effects(self) -> list[Effect]:
        """The worst is first: the edit's word if it gains 5 points, or else the largest move."""

        def severity(effect: Effect) -> tuple[bool, bool, int]:
            leaks = self.disturbs(effect) and effect.word == self.edited.word and effect.gain >= 50
            return leaks, self.disturbs(effect), abs(effect.gain)

        return sorted((e for e in self.controls if e.should_stay), key=severity, reverse=True)

    def lines(self, kind: str) -> list[Effect]:
        """Each control's followed word, and then its worst side effect if that is another word."""
        worst = {(e.kind, e.text): e for e in reversed(self.side_effects)}.values()
        return [e for e in self.controls if e.kind == kind and (e.followed or e in worst)]

    @property
    def disturbed(self) -> list[Effect]:
        return list(filter(self.disturbs, self.side_effects))

    @property
    def unmoved_rewordings(self) -> list[Effect]:
        return [e for e in self.lines("reworded") if self.counts(e) and not self.works(e)]

    @property
    def missing(self) -> list[str]:
        tested = {e.kind for e in (*self.controls, *self.random) if e.followed and self.counts(e)}
        return [kind for kind in (*CONTROL_KINDS, "random") if kind not in tested]

    @property
    def finding(self) -> Finding:
        if not self.works(self.edited):
            return "weak"
        if self.disturbed:
            return "broad"
        if self.unmoved_rewordings:
            return "wording"
        if any(map(self.works, self.random)):
            return "random"
        return "untested" if self.missing else "specific"


class RewriteExperiment(Experiment):
    """A rewrite works if the new word doubles, and gains 5 points. Any damage makes a word fall.

    It claims to touch one name only, so it disturbs a word that moves by a quarter of its chance.
    """

    def counts(self, effect: Effect) -> bool:
        return not effect.should_stay or super().counts(effect)

    def works(self, effect: Effect) -> bool:
        before, after = effect.shown
        return after >= max(2 * before, before + 50)

    def moves_far(self, before: int, after: int) -> bool:
        return 4 * abs(after - before) >= before

    @property
    def closest_draw(self) -> Effect:
        return max(self.random, key=lambda effect: effect.after)


def effects_on(kind: str, text: str, changes: Changes, known: bool = True) -> list[Effect]:
    """One effect for each word of a prompt. The followed word is first."""
    old, new = (max(changes, key=lambda change: change[when]) for when in (1, 2))
    effects: list[Effect] = []
    for change in changes:
        word, before, after = change
        followed, takes_lead = not effects, change is new and new is not old
        effects.append(Effect(kind, text, word, before, after, known, followed, takes_lead))
    return effects


def _evidence(
    edited: Effect, controls: Controls, answer: dict[str, Any]
) -> tuple[Effect, list[Effect], list[Effect]]:
    known = answer.get("known", [True] * len(controls))
    each = zip(controls, answer["controls"], known, strict=True)
    effects = [e for (kind, text), *seen in each for e in effects_on(kind, text, *seen)]
    draws = [Effect("random", edited.text, edited.word, edited.before, p) for p in answer["random"]]
    return edited, effects, draws


def experiment(ask: Ask, prompt: str, controls: Controls, silence: int, swap: Swap) -> Experiment:
    word, before = ask("overview")["likeliest"][0]
    edited = Effect("edited", prompt, word, before, ask("outcome", silence, swap)["predicted"])
    return Experiment(*_evidence(edited, controls, ask("effects", controls, silence, swap)))


def rewrite_experiment(case: RewriteCase, answer: dict[str, Any]) -> RewriteExperiment:
    edited = effects_on("edited", case.prompt, answer["edited"])[0]
    return RewriteExperiment(*_evidence(edited, case.controls, answer))
