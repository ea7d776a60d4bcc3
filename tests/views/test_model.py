import random
import shutil
import subprocess
import sys
from dataclasses import replace
from importlib import import_module

import pytest
from huggingface_hub import constants

from ffn_widget import load_model
from ffn_widget.jobs.slow import without_waiting
from ffn_widget.lesson.answers import Lesson
from ffn_widget.live.visit import Visit
from ffn_widget.models.experiments import Effect, Experiment
from ffn_widget.ui.frame import compact
from ffn_widget.ui.markup import captions
from ffn_widget.views import Course
from tests.claims.model import check, rows
from tests.helpers import MARKUP, TINY, Shown, command
from tests.models.folders import with_start_token
from tests.models.visitor import Visitor
from tests.test_lanes import settled

RECORDED = Lesson(Course(models=[]))
OFFERING = Lesson(Course(models=[str(TINY / "llama")]))


def test_silencing_five_units_takes_basketball_away():
    shown = Shown("model", RECORDED, silence=5)
    assert "“ basketball” goes from 13.5% to 0.2%" in shown.text("verdict")
    assert "basketball" not in shown.text("after")
    assert shown.text("source") == "GPT-2, recorded"


def test_the_page_shows_that_jordans_units_are_not_his():
    """The figures are those of transformers, with hooks that silence the same units."""
    shown = Shown("model", RECORDED, silence=5)
    assert [row[1:] for row in rows(shown) if row[0] != "random"] == [
        ("Michael Jordan is a professional", " basketball", 20.1, 15.1),
        ("Tiger Woods plays the sport of", " golf", 61.5, 0.5),
        ("Roger Federer plays the sport of", " tennis", 54.0, 0.6),
        ("The Eiffel Tower is located in the city of", " Paris", 6.4, 0.4),
        ("Steve Jobs was the founder of", " Apple", 69.4, 72.2),
    ]
    assert "broad" in shown.says("verdict")
    assert "sport of”, “ golf” goes from 61.5% to 0.5%" in shown.text("verdict")


def test_the_prose_is_true_of_the_specific_example():
    shown = Shown("model", RECORDED, example=3, silence=5)
    assert "“ pound” goes from 43.8% to 14.2%" in shown.text("verdict")
    assert "The edit is specific" in shown.text("verdict")
    assert ("others", "The currency of Germany is the", " euro", 24.3, 15.6) in rows(shown)


def test_the_silenced_units_are_marked_apart_from_the_strongest():
    def marked(shown, source):
        places = zip(shown.column(source, "x"), shown.column(source, "y"), strict=True)
        return {96 * int(-y) + int(x) for x, y in places}

    assert not marked(Shown("model", RECORDED), "silenced")
    nine, eight = (Shown("model", RECORDED, silence=5, block=block) for block in (9, 8))
    assert marked(nine, "silenced") == {369} < marked(nine, "strongest")
    assert marked(eight, "silenced") == {502, 1704}
    assert "this block: 369. Other blocks have 4" in nine.text("silenced")


def test_the_eiffel_tower_example_shows_the_known_figures():
    shown = Shown("model", RECORDED, example=1, block=5, swap="none")
    assert "“ Paris” goes from 6.4%" in shown.text("verdict")
    assert "“ of” leads" in shown.text("verdict")
    assert "4,722,432" in shown.text("collapse") and "590,592" in shown.text("collapse")
    assert "London" in Shown("model", RECORDED, example=1, block=9, unit=2649).text("promoted")


def test_a_learners_prompt_is_run():
    shown = Shown("model", OFFERING, model="llama", prompt="A cat", block=1, position=0, any_unit=3)
    run = load_model(TINY / "llama").run("A cat")
    assert f"at {run.probabilities.max():.1%}" in shown.text("verdict")
    cells = [cell for line in shown.column("all_units", "image")[0] for cell in line]
    assert cells == pytest.approx(run.blocks[1].hidden[0], abs=0.051)
    assert "unit 3" in shown.text("memory-title")
    assert shown.text("source") == "llama, run live"


def test_tokens_are_readable_and_pieces_are_marked():
    shown = Shown("model", OFFERING, model="llama", prompt="The café 🙂")
    tokens = "".join(label for _, label in shown.reply["options"]["position"])
    assert tokens.replace("␣", " ") == "The caf‹C3›‹A9› ‹F0›‹9F›‹99›‹82›"
    assert "piece of a character" in shown.text("warnings")


def test_a_trailing_space_is_kept_and_warned_about():
    shown = Shown("model", OFFERING, model="llama", prompt="The cat ")
    assert shown.reply["options"]["position"][-1][1] == "␣"
    assert "ends in a space" in shown.text("warnings")


def test_markup_in_a_prompt_stays_text():
    shown = Shown("model", OFFERING, model="llama", prompt=MARKUP)
    assert "&lt;" in shown.pieces["html firing"] and not shown.errors


def test_visitors_run_only_what_is_offered():
    assert "Use GPT-2" in Shown("model", OFFERING, model=TINY / "gpt2").errors["model"]
    assert "does not run GPT-2" in Shown("model", OFFERING, prompt="Hello").errors["prompt"]
    assert (
        "129 tokens" in Shown("model", OFFERING, model="llama", prompt="~" * 129).errors["prompt"]
    )


@pytest.mark.parametrize("swap", ["trained", "none"])
@pytest.mark.parametrize("silence", [0, 1, 10])
def test_a_learners_controls_join_the_verdict(silence, swap):
    typed = {"reworded": "One cat", "others": f"A dog\n{MARKUP}", "silence": silence, "swap": swap}
    shown = Shown("model", OFFERING, model="llama", prompt="A cat", **typed)
    assert [row[1] for row in rows(shown)][:3] == ["One cat", "A dog", MARKUP]
    assert "<img" not in shown.pieces["html controls"]
    check(shown)


@pytest.mark.parametrize(
    ("lines", "named"),
    [
        ("A dog\n" + "~" * 129, "129 tokens"),
        ("\n".join("abcdef"), "at most 5"),
        ("A cat", "itself"),
    ],
    ids=range(3),
)
def test_a_bad_control_is_refused_where_it_was_typed(lines, named):
    errors = Shown("model", OFFERING, model="llama", prompt="A cat", others=lines).errors
    assert list(errors) == ["others"] and named in errors["others"]


def test_an_edit_with_no_random_control_is_not_called_specific():
    fall = [Effect(kind, "", "", 0.4, 0.1) for kind in ("edited", "reworded")]
    stay = [Effect(kind, "", "", 0.4, 0.4) for kind in ("others", "unrelated")]
    verdict = captions("real").judgement(Experiment(fall[0], [fall[1], *stay], []))
    assert "still open" in verdict and "no random control" in verdict


def test_a_side_effect_on_a_word_that_was_not_the_likeliest_counts():
    shown = Shown("model", RECORDED, example=2, block=5, swap="relu")
    assert "broad" in shown.says("verdict")
    assert "“ stronger” goes from 8.7%" in shown.text("verdict")


def test_a_harmed_control_is_named_by_its_prompt():
    verdict = Shown("model", RECORDED, example=3, swap="none").text("verdict")
    assert "After “Beef sells for $5 a”, “ pound” goes from" in verdict


def test_a_chance_that_rose_is_said_to_have_risen():
    shown = Shown("model", RECORDED, model="smollm2-135m", block=26, swap="none")
    assert "10.2% to 21.0%" in shown.text("verdict") and "rose" in shown.says("verdict")


def test_it_opens_on_a_unit_that_pushes_the_prediction():
    shown = Shown("model", RECORDED)
    assert (shown.values["block"], shown.values["unit"]) == ("9", "369")
    assert "the sport of" in shown.text("contexts")


def own_controls(visitor):
    return [row[1] for row in rows(visitor) if row[1].startswith(("A ", "One "))]


def test_controls_belong_to_their_prompt():
    visitor = Visitor("model", OFFERING, model="llama", prompt="A cat", silence=5)
    visitor.change(others="A dog\nA cow").change(reworded="One cat")
    for same_prompt in ({"block": 1}, {"prompt": "A cat"}, {"prompt": "~" * 129}):
        assert own_controls(visitor.change(**same_prompt)) == ["One cat", "A dog", "A cow"]
    # Another wording keeps the fact's rewordings, and another fact does not.
    visitor.change(reworded="One cat\nOne small cat")
    assert own_controls(visitor.change(prompt="One cat")) == ["One small cat", "A dog", "A cow"]
    assert own_controls(visitor.change(prompt="A dog")) == ["A cow"]
    assert not visitor.errors
    assert own_controls(visitor.change(prompt="Every step moves you")) == []
    assert own_controls(visitor.change(reworded="One step")) == ["One step"]
    assert "specific" not in visitor.says("verdict")


@pytest.mark.parametrize("view", ["model", "prediction", "rewrite"])
def test_after_any_sequence_of_changes_the_verdict_is_true_and_that_of_its_link(view):
    choices = {
        "example": [0, 1],
        "prompt": ["A cat", "A dog", "One cat", ""],
        "subject": ["A cat", "A dog", ""],
        "like": ["A cow"],
        "word": [1, 4],
        "block": [0, 2],
        "whiten": [0, 1],
        "silence": [0, 5],
        "swap": ["trained", "none"],
        "reworded": ["One cat"],
        "others": ["A dog\nA cow"],
    }
    visitor, chance = Visitor(view, OFFERING, model="llama"), random.Random(view)
    for name in chance.choices(sorted(choices.keys() & visitor.values.keys()), k=40):
        visitor.change(**{name: chance.choice(choices[name])})
        import_module(f"tests.claims.{view}").check(visitor)
        assert visitor.pieces == Shown(view, OFFERING, **visitor.values).pieces


@pytest.mark.parametrize("view", ["model", "prediction", "rewrite"])
def test_nothing_is_typed_where_no_model_runs(view):
    assert "<form" not in Shown(view, RECORDED).reply["shell"]["html"]
    assert 'data-setting="prompt"' in Shown(view, OFFERING).reply["shell"]["html"]


def test_a_start_token_is_run_and_named(tmp_path):
    folder = with_start_token(shutil.copytree(TINY / "llama", tmp_path / "llama"))
    shown = Shown("model", Lesson(Course(models=[str(folder)])), model="llama", prompt="A cat")
    assert shown.reply["options"]["position"][0][1] == "!"
    assert "adds “!” to every prompt" in shown.text("warnings")
    assert f"at {load_model(folder).run('!A cat').probabilities.max():.1%}" in shown.text("verdict")


def test_a_briefly_recorded_example_offers_only_what_it_can_show():
    shown = Shown("model", RECORDED, example=7, block=3, silence=5)
    check(shown)
    options = {name: len(shown.reply["options"][name]) for name in ("position", "swap")}
    assert options == {"position": 1, "swap": 1} and "are recorded" in shown.text("units")
    assert not shown.errors and "“ York” goes from" in shown.text("verdict")


def test_a_link_to_a_recorded_prompt_needs_no_model():
    shown = Shown("model", RECORDED, prompt="Every effort moves you", silence=5)
    assert not shown.errors and "“ forward” goes from" in shown.text("verdict")


def test_setting_a_prompt_at_export_points_to_the_flag(tmp_path):
    result = command("export", tmp_path / "a.html", "--view", "model", "--set", "prompt=Hello")
    assert result.returncode == 2 and "--prompt" in result.stderr and "server" not in result.stderr


def test_recorded_examples_never_wait_for_a_lane():
    with without_waiting({}):
        shown = Shown("model", Lesson(), model="smollm2-135m", silence=10, swap="relu", block=3)
    assert "goes from" in shown.text("verdict")


def test_a_first_prediction_comes_before_the_reading(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path))
    course, state = Course(models=[str(TINY / "qwen3")]), {"model": "qwen3", "prompt": "A cat"}
    lesson = Lesson(course)
    visit, message = Visit(lesson), {"view": "model", "changes": state}
    first = settled(visit, message)
    assert first["unfinished"] and "still reading" in str(first["parts"])
    assert "predicts" in str(first["parts"])
    assert "<mark>" in str(settled(visit, {**message, "finish": True})["parts"])
    contexts = Shown("model", lesson, **state).pieces["html contexts"]
    restarted = settled(Visit(Lesson(replace(course))), message)
    assert "unfinished" not in restarted and compact(contexts) in "".join(restarted["parts"])
    assert "<mark>" in contexts


def test_recordings_are_shown_without_the_libraries_that_run_models():
    absent = [
        "tokenizers",
        "psutil",
        "safetensors",
        "huggingface_hub",
        "ml_dtypes",
        "scipy",
        "bokeh",
    ]
    code = f"""
import sys
sys.modules.update(dict.fromkeys({absent}))
from ffn_widget.lesson.answers import Lesson, Request
from ffn_widget.models.experiments import Effect, Experiment
from ffn_widget.ui.markup import captions
from ffn_widget.views import Course
changes = dict(silence="5", prompt="Hello")
print(Lesson(Course(models=())).answer(Request("model", changes, dict(), shown=dict())))
"""
    result = subprocess.run([sys.executable, "-X", "utf8", "-c", code], capture_output=True)
    assert b"not specific" in result.stdout and b"does not run" in result.stdout, result.stderr
