import re
from pathlib import Path

import pytest

from ffn_widget.common.errors import InputError
from ffn_widget.lesson.answers import Lesson
from ffn_widget.models.controls import CONTROL_KINDS, read_controls, standard
from ffn_widget.models.experiments import Effect, Experiment, RewriteExperiment, effects_on
from ffn_widget.models.recording import record
from ffn_widget.views import Course
from tests.helpers import ROOT, TINY, Shown

FILE = """[[example]]
prompt = "A cat"
others = ["A dog", "A café"]
reworded = "One cat"
"""
CONTROLS = (("reworded", "One cat"), ("others", "A dog"), ("others", "A café"))


@pytest.mark.parametrize(
    ("changes", "finding"),
    [
        ({}, "specific"),
        ({"edited": 0.21}, "weak"),
        ({"others": 0.2}, "broad"),
        ({"others": 0.21}, "specific"),
        ({"unrelated": 0.8}, "broad"),
        ({"reworded": 0.3}, "wording"),
        ({"random": 0.1}, "random"),
        ({"others": None}, "untested"),
        ({"reworded": None}, "untested"),
        ({"random": None}, "untested"),
        ({"reworded": None, "unrelated": 0.01}, "broad"),
    ],
    ids=str,
)
def test_an_edit_is_specific_only_if_every_control_says_so(changes, finding):
    after = {
        "edited": 0.2,
        "reworded": 0.1,
        "others": 0.4,
        "unrelated": 0.5,
        "random": 0.4,
    } | changes
    of = {kind: Effect(kind, "", "", 0.4, new) for kind, new in after.items() if new is not None}
    random = [of["random"]] if "random" in of else []
    assert (
        Experiment(of["edited"], [of[k] for k in CONTROL_KINDS if k in of], random).finding
        == finding
    )


@pytest.mark.parametrize(
    ("changes", "finding"),
    [
        ({}, "specific"),
        ({"edited": (0.1, 0.199)}, "weak"),
        ({"edited": (0.001, 0.05)}, "weak"),
        ({"edited": (0, 0.05)}, "specific"),
        ({"others": (0.4, 0.3)}, "broad"),
        ({"unrelated": (0.4, 0.5)}, "broad"),
        ({"reworded": (0, 0.01)}, "wording"),
        ({"random": (0.1, 0.2)}, "random"),
    ],
    ids=str,
)
def test_a_rewrite_must_raise_its_word_and_move_no_other_by_a_quarter(changes, finding):
    rises, stays = (0.1, 0.2), (0.4, 0.301)
    chances = {"edited": rises, "reworded": rises, "others": stays, "unrelated": stays}
    chances |= {"random": (0.1, 0.01)} | changes
    edited, *controls, random = (Effect(kind, "", "", *pair) for kind, pair in chances.items())
    assert RewriteExperiment(edited, controls, [random]).finding == finding


@pytest.mark.parametrize("rule", [Experiment, RewriteExperiment])
@pytest.mark.parametrize(
    ("further", "is_side_effect"),
    [
        ([" new", 0.004, 0.104], True),
        ([" any", 0.001, 0.021], True),
        ([" any", 0, 0.02], True),
        ([" any", 0.05, 0.02], True),
        ([" any", 0.19, 0.205], True),  # It takes the lead.
        ([" any", 0.001, 0.02], False),
        ([" any", 0.15, 0.18], False),
    ],
    ids=str,
)
def test_a_side_effect_is_sought_among_all_words(rule, further, is_side_effect):
    worked = (0.4, 0.1) if rule is Experiment else (0.1, 0.4)
    controls = [
        Effect("reworded", "So A", " new", *worked),
        *effects_on("others", "B", [[" the", 0.2, 0.2], further]),
        Effect("unrelated", "C", " tea", 0.3, 0.3),
    ]
    found = rule(
        Effect("edited", "A", " new", *worked), controls, [Effect("random", "A", " new", 0.2, 0.2)]
    )
    assert found.finding == ("broad" if is_side_effect else "specific")
    assert [effect.word for effect in found.lines("others")] == [" the", further[0]]


def test_the_new_word_is_named_before_a_larger_fall():
    changes = [[" Amazon", 0.6, 0.2], [" Google", 0.1, 0.3], [" new", 0.03, 0.17]]
    found = RewriteExperiment(
        Effect("edited", "A", " new", 0.1, 0.8), effects_on("others", "B", changes), []
    )
    assert [effect.word for effect in found.disturbed] == [" new", " Amazon", " Google"]
    assert [effect.word for effect in found.lines("others")] == [" Amazon", " new"]


def test_a_rewording_that_the_model_does_not_follow_is_no_evidence():
    controls = [Effect("reworded", "", "", 0.01, 0.001, known=False)]
    controls += [Effect(kind, "", "", 0.4, 0.4) for kind in CONTROL_KINDS[1:]]
    assert Experiment(Effect("edited", "", "", 0.4, 0), controls, []).missing == [
        "reworded",
        "random",
    ]


def test_a_prompt_is_never_its_own_control():
    assert "Thank you very" not in dict.fromkeys(text for _, text in standard("Thank you very"))
    assert len(standard("Thank you very")) == 2


@pytest.mark.parametrize(
    "saved",
    [
        FILE,
        "\ufeff" + FILE.replace("\n", "\r\n"),
        FILE.replace('"A dog"', '" A dog ", ""'),
        FILE.replace(" ", "\u00a0"),
        f"```toml\n{FILE}```\n",
    ],
)
def test_a_teachers_file_is_read_as_it_was_saved(tmp_path, saved):
    (file := tmp_path / "controls.toml").write_bytes(saved.encode())
    assert read_controls(file) == {"A cat": CONTROLS}


def test_a_file_that_a_release_read_still_gives_its_controls():
    assert read_controls(Path(__file__).with_name("saved_controls.toml")) == {
        "The currency of Japan is the": (
            ("reworded", "The central bank of Japan devalued the"),
            ("others", "The currency of China is the"),
            ("others", "Britain’s currency is the"),
        ),
        "It costs $5 # or ": (("unrelated", 'She said "yes, C:\\new'),),
        "东京是": (),
    }


@pytest.mark.parametrize(
    ("saved", "named"),
    [
        (b"", r"must hold \[\[example\]\]"),
        (FILE.encode("cp1252"), "not UTF-8"),
        (FILE.replace('"A cat"', "“A cat”").encode(), "line 2.*straight"),
        (FILE.replace("A dog", r"A \beta").encode(), r"backslash out of “.beta”"),
        (FILE.replace("others", "other").encode(), "Example 1: “other” is unknown"),
        (FILE.replace('prompt = "A cat"', "").encode(), "needs a “prompt”"),
        (FILE.replace('"A dog"', "3").encode(), "“others” must be text"),
        (FILE.replace('"A dog"', '"a", "b", "c", "d", "e"').encode(), "at most 5"),
        (FILE.replace("A dog", "A cat").encode(), "the edited prompt itself"),
        (2 * FILE.encode(), "Example 2: .*earlier example"),
    ],
    ids=range(10),
)
def test_a_fault_in_it_is_named(tmp_path, saved, named):
    (file := tmp_path / "controls.toml").write_bytes(saved)
    with pytest.raises(InputError, match=named):
        read_controls(file)


def test_recorded_controls_show_what_typed_ones_do():
    source = str(TINY / "gpt2")
    recording = record(source, ["Hello"], {"A cat": CONTROLS})
    state = {"silence": 5, "block": 1, "swap": "relu"}
    recorded = Shown("model", Lesson(Course(models=[], recordings=[recording])), example=1, **state)
    live = Lesson(Course(models=[source], recordings=[record(source, ["Hello"])]))
    typed = Shown(
        "model", live, prompt="A cat", reworded="One cat", others="A dog\r\n\nA café ", **state
    )
    assert "A café" in recorded.text("controls")
    for slot in ("controls", "verdict"):
        assert recorded.text(slot) == typed.text(slot)


def test_the_file_in_the_docs_is_read(tmp_path):
    text = re.search(r"```toml\n(.*?)```", (ROOT / "docs/models.md").read_text("utf-8"), re.S)[1]
    (file := tmp_path / "controls.toml").write_text(text, "utf-8")
    assert {kind for kind, _ in read_controls(file)["The currency of Japan is the"]} == set(
        CONTROL_KINDS
    )


def test_a_control_that_is_too_long_is_named_before_recording():
    with pytest.raises(InputError, match=r"Cannot record “~~~.*129 tokens"):
        record(str(TINY / "gpt2"), None, {"A cat": (("others", "~" * 129),)})
