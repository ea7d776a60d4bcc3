"""Each step of the built-in tour: its right answer and its text, against what its links show."""

import html
import re
from itertools import permutations

import numpy as np
import pytest
from markupsafe import Markup

from ffn_widget import FeedForward
from ffn_widget.lesson.answers import Lesson
from ffn_widget.lesson.tour import built_in_tour, checked_tour
from ffn_widget.models.answers import shipped
from ffn_widget.views import Course
from tests.claims import controls, model, prediction
from tests.helpers import LESSON, Shown

TOUR = built_in_tour()
CHECKS = {}


def claims(title):
    return lambda check: CHECKS.setdefault(title, check)


class Told:
    """A step's words, and the states that it passes through."""

    def __init__(self, step, **learners):
        self.answer = step.options[step.right] if step.options else None
        words = html.unescape(re.sub(r"<[^>]*>", "", step.text + step.outcome))
        self.words = " ".join(words.split())
        settings, self.states = dict(learners), []
        for link in (step.opening, *step.links):
            settings |= link.settings
            self.states.append(Shown(step.opening.view, **settings))
            assert self.states[-1].errors == {}

    def says(self, *phrases):
        assert [phrase for phrase in phrases if phrase not in self.words] == []


def by_hand(shown):
    """The core's trace for the numbers that the hand view shows, which must also be drawn."""
    w1, b1, w2, b2, x = (
        np.array([row.split(",") for row in shown.values[name].split(";")], dtype=float)
        for name in ("w1", "b1", "w2", "b2", "x")
    )
    ffn = FeedForward(w1, b1[0], w2, b2[0], shown.values["activation"])
    trace = ffn.trace(x[0])
    assert shown.column("output") == trace.output.tolist()
    return ffn, trace


def gap(shown):
    return np.abs(np.subtract(shown.column("output"), shown.column("output", "other"))).max()


@claims("One unit")
def one_unit(step):
    (ffn, on), (_, on_the_line) = map(by_hand, step.states)
    step.says("z=2x1+x2−1", "the sum is 2", "the sum is 0")
    assert (ffn.w1.tolist(), ffn.b1.tolist(), ffn.activation) == ([[2], [1]], [-1], "relu")
    assert on.pre == on.hidden == [2] and on_the_line.pre == [0]


@claims("Past the line")
def past_the_line(step):
    (_, off), (_, through) = map(by_hand, step.states)
    step.says("(−1, 1)", "The sum is −2")
    assert off.x.tolist() == [-1, 1] and off.pre == through.hidden == [-2]
    assert off.hidden == [int(step.answer)]


@claims("Two units make a corner")
def a_corner(step):
    (folded, trace), (flat, _) = map(by_hand, step.states)
    rows = np.random.default_rng(0).normal(size=(50, 2))
    assert trace.x[0] == -2 and trace.output[1] == int(step.answer)
    assert (folded.trace(rows).pre == rows[:, :1] * [1, -1]).all()
    assert (folded(rows)[:, 1] == abs(rows[:, 0])).all() and not flat(rows)[:, 1].any()


@claims("Two layers, or one?")
def merging(step):
    two, one = step.states
    step.says("8 numbers to 32", f"{8 * 8 + 8} parameters", f"of {2 * 8 * 32 + 32 + 8}.")
    assert [len(two.column(name)) for name in ("input", "hidden", "output")] == [8, 32, 8]
    assert one.column("hidden") == [] and step.answer == "Stay the same"
    assert np.allclose(one.column("output"), two.column("output"), rtol=0, atol=1e-9)


@claims("Does width help?")
def width(step):
    two, one, bent = step.states
    step.says(f"these {2 * 8 * 64 + 64 + 8:,}")
    assert len(two.column("hidden")) == 64 and step.answer.startswith("Yes")
    assert np.allclose(one.column("output"), two.column("output"), rtol=0, atol=1e-9)
    assert gap(one) < 1e-9 and bent.values["activation"] == "relu" and gap(bent) > 0.05


@claims("What the activation buys")
def training(step):
    def learned(shown):
        kinds = ("none", "relu", "gelu", "swiglu")
        return [kind for kind in kinds if "4/4 right" in shown.text(f"{kind}-result")]

    before, after = step.states
    step.says(f"{after.values['step']} steps")
    assert learned(before) == [] and learned(after) == ["relu", "gelu", "swiglu"]
    assert step.answer == "The three with an activation"
    # No line parts the corners, since the two kinds have the same midpoint.
    x, y, target = (np.array(after.column("examples", name)) for name in ("x", "y", "target"))
    assert [each[target > 0].sum() for each in (x, y)] == [
        each[target < 0].sum() for each in (x, y)
    ]


@claims("Below zero")
def gradients(step):
    relu, gelu = step.states
    below = np.array(relu.column("units", "pre")) < 0
    step.says(f"pushed down by {-int(relu.values['shift'])}")
    assert below.any() and step.answer == "Exactly 0"
    assert not np.array(relu.column("units", "slope"))[below].any()
    assert (abs(np.array(gelu.column("units", "slope"))[below]) < 0.5).all()
    assert np.array(gelu.column("units", "slope"))[below].any()


@claims("One token at a time")
def tokens(step):
    def moved(shown, by):
        return np.compress(shown.column(by), shown.column(by, "index")).tolist()

    assert step.answer == "Only attention"
    for shown, nudged in zip(step.states, (1, 0), strict=True):
        assert moved(shown, "ffn") == [nudged]
        assert moved(shown, "attention") == list(range(nudged, 4))


@claims("Where the parameters are")
def parameters(step):
    def shares(shown, of):
        return dict(zip(shown.column(of, "group"), shown.column(of, "share"), strict=True))

    gpt2, llama = step.states
    whole = shares(gpt2, "model_shares")
    step.says("12 such blocks", "124 million", f"{56_669_184 / 124_439_808:.0%}", "two thirds")
    assert "124,439,808" in gpt2.text("verdict") and "12 blocks" in gpt2.text("shape")
    assert step.answer == "The FFNs" and max(whole, key=whole.get) == "FFN"
    assert round(whole["FFN"], 2) == 0.46 and round(shares(gpt2, "block_shares")["FFN"], 2) == 0.67
    assert all(shares(llama, of)["FFN"] > 0.68 for of in ("model_shares", "block_shares"))


@claims("Five units of GPT-2")
def silencing(step):
    before, after = step.states
    chances = {text: (word, old, new) for _, text, word, old, new in model.rows(after)}
    step.says(f"the 5 of its {12 * np.size(before.column('all_units', 'image')):,}", "below 1%")
    assert after.values["silence"] == "5" and step.answer == "It falls too"
    assert model.likeliest(before, "before")[0] == (" basketball", 13.5)
    # The unit on show pushes other tokens more, and the page says why it is there.
    assert "basketball" not in before.text("promoted") and "basketball" in before.text("push")
    assert before.says("push") == {"top", "others-more"}
    # As in transformers.
    assert chances["Tiger Woods plays the sport of"] == (" golf", 61.5, 0.5)
    assert chances["Michael Jordan is a professional"] == (" basketball", 20.1, 15.1)


def recalled(shown):
    return np.array(shown.column("recalled", "said")) == shown.column("recalled", "answer")


@claims("A table of facts")
def table(step):
    narrow, wide, bent = (recalled(shown).sum() for shown in step.states)
    step.says("the 118 elements", "8 units", f"it recalls {narrow}.", "64 units", "all 118")
    step.says(f"still {wide}")
    assert [len(shown.column("units")) for shown in step.states] == [8, 64, 64]
    assert [shown.values["activation"] for shown in step.states] == ["none", "none", "relu"]
    assert wide == narrow < bent == 118 and step.answer == f"Still {wide}"
    # It is the width that buys it: ReLU alone is not enough.
    assert recalled(Shown("memory", activation="relu", expansion=1)).sum() < bent


@claims("Which unit holds a fact?")
def together(step):
    whole, silenced = step.states
    step.says(f"ReLU and {len(whole.column('units'))} units", "all 118")
    step.says(f"118 falls to {recalled(silenced).sum()}.")
    assert recalled(whole).sum() == 118 and step.answer.endswith("other units too")
    lost = np.array(
        [~recalled(Shown("memory", **whole.values | {"silence": n})) for n in range(32)]
    )
    ours = lost[int(silenced.values["silence"])]
    assert (ours == ~recalled(silenced)).all() and (lost.sum(axis=0)[ours] > 1).all()
    assert len(set(np.compress(ours, whole.column("recalled", "answer")))) > 2
    assert np.median(lost.sum(axis=1)) > 5


@claims("Who writes the word?")
def writers(step):
    def sums(shown):
        return [prediction.shares(shown, part)[0] for part in ("attention-sum", "ffn-sum")]

    remembered, copied = step.states
    assert re.search("Barack.*Obama", remembered.text("title"), re.DOTALL)
    assert copied.text("title").count("Mary") == 2 and step.answer == "The FFNs"
    # As in transformers.
    assert (sums(remembered), sums(copied)) == ([2.50, 11.46], [11.17, 5.22])
    apple = Shown("prediction", example=2)
    assert re.search("Steve Jobs.*Apple", apple.text("title")) and sums(apple) == [9.75, 6.86]


@claims("A fact rewritten")
def rewriting(step):
    crude, aimed = (
        {(line.text, line.word): line[3:5] for line in controls.table(shown)}
        for shown in step.states
    )
    jobs, zuckerberg, laurene = (
        f"{name} was the founder of" for name in ("Steve Jobs", "Mark Zuckerberg", "Laurene Jobs")
    )
    step.says(jobs, "from 9.2% to 86.3%", "still has 82.7%", "Laurene Jobs gets “Microsoft” too")
    assert step.answer == "“Microsoft”"
    # As in transformers.
    assert [edit[jobs, " Microsoft"] for edit in (crude, aimed)] == [(9.2, 86.3), (9.2, 82.7)]
    assert [edit[zuckerberg, " Facebook"] for edit in (crude, aimed)] == [
        (80.8, 49.5),
        (80.8, 77.5),
    ]
    assert aimed[laurene, " Microsoft"] == (1.8, 18.5)
    assert {"broad", "namesake"} <= step.states[1].says("verdict")


@pytest.mark.parametrize("step", TOUR.steps, ids=lambda step: str(step.title))
def test_a_step_is_true(step):
    CHECKS[step.title](Told(step))


@pytest.mark.parametrize("step", TOUR.steps[10:], ids=lambda step: str(step.title))
def test_a_late_steps_links_show_the_same_in_any_order_and_after_other_choices(step):
    view, meant = step.opening.view, Told(step).states[1:]
    strayed = {"memory": {"table": "random256"}}.get(view, {"example": "2", "word": "1"})
    for start in (step.opening.settings, step.opening.settings | strayed):
        for order in permutations(zip(step.links, meant, strict=True)):
            settings = start
            for link, state in order:
                settings = link.settings if link.view else settings | link.settings
                assert Shown(view, **settings).values == state.values


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_toys_steps_are_true_of_a_learners_own_weights(seed):
    for step in TOUR.steps:
        if step.opening.view in ("collapse", "activations", "tokens"):
            CHECKS[step.title](Told(step, seed=seed, sentence="Cats chase small mice"))


def test_each_step_opens_on_a_whole_state():
    opened = [step.opening.view for step in checked_tour(TOUR, LESSON.view).steps]
    assert opened == [step.opening.view for step in TOUR.steps]


def test_a_teachers_recordings_take_the_step_about_ours_away():
    tour = Lesson(Course(recordings=shipped())).tour
    assert tour.steps == (*TOUR.steps[:9], *TOUR.steps[10:12])
    assert "GPT-2" in TOUR.introduction and not tour.introduction


def test_the_first_ten_steps_are_where_course_pages_link_to_them():
    assert [step.opening.query.removeprefix("view=") for step in TOUR.steps[:10]] == [
        "hand&preset=unit",
        "hand&preset=unit&point=1",
        "hand&preset=abs&point=1",
        "collapse&activation=none&layers=2&expansion=4",
        "collapse&activation=none&layers=2&expansion=8",
        "training&task=xor&width=32&step=0&seed=0",
        "activations&activation=relu&shift=-2",
        "tokens&token=1",
        "parameters&preset=gpt2",
        "model&model=gpt2&example=0&silence=0",
    ]


def test_a_slow_reader_needs_under_twenty_minutes():
    """At 120 words a minute, and 20 seconds for each prediction and for each look at the stage."""
    texts = [Markup(" ").join([s.title, s.text, *s.options, s.outcome]) for s in TOUR.steps]
    words = sum(len(text.striptags().split()) for text in [TOUR.introduction, *texts])
    pauses = sum(bool(step.options) + max(1, len(step.links)) for step in TOUR.steps)
    assert words / 120 + pauses / 3 < 20
