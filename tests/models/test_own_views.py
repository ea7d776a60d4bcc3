"""The views of a student's own model. Their claims are checked against their numbers."""

import json
import re
from importlib import import_module

import pytest
from safetensors.numpy import save_file

from ffn_widget import load_model, widget
from ffn_widget.lesson.answers import Lesson
from ffn_widget.models.answers import GPT2
from ffn_widget.models.recording import record
from ffn_widget.views import Course, showing
from tests.claims.controls import percents
from tests.helpers import Shown, command
from tests.models.own_gpts import HEADS, LETTERS, nanogpt, write_meta


def own(folder, characters=LETTERS, context=32):
    save_file(nanogpt(len(characters), context), folder / "mine.safetensors")
    write_meta(folder, characters)
    return load_model(folder / "mine.safetensors", HEADS)


def test_the_lesson_opens_on_it_and_its_tour_leaves_gpt2_out(tmp_path):
    lesson = Lesson(Course(models=[model := own(tmp_path)]))
    assert lesson.course.first_view == "prediction"
    assert set(lesson.tour.views).isdisjoint(showing("models"))
    assert Shown("prediction", lesson).reply["options"]["model"] == [["mine.safetensors"] * 2]
    beside = Shown("prediction", Lesson(Course(models=[GPT2, model]))).reply["options"]["model"]
    assert [name for name, _title in beside] == ["mine.safetensors", "gpt2"]


@pytest.mark.parametrize("is_recorded", [False, True], ids=["live", "exported"])
@pytest.mark.parametrize(("characters", "context"), [(LETTERS, 32), (LETTERS, 4), ("ACGT", 8)])
def test_every_view_is_true_of_a_small_model(tmp_path, characters, context, is_recorded):
    model = own(tmp_path, characters, context)
    recorded = is_recorded and Course(models=(), recordings=[record(model, None)])
    lesson = Lesson(recorded or Course(models=[model]))
    for view in showing("models"):
        shown = Shown(view, lesson, silence=5)
        assert not shown.errors and "single characters" in shown.text("warnings")
        assert ("cannot spell English" in shown.text("warnings")) == (characters == "ACGT")
        assert not re.search("GPT-2|Jobs|Jordan", json.dumps(shown.reply))
        import_module(f"tests.claims.{view}").check(shown)
    best = model.run(model.encoder.examples()[0]).probabilities.max()
    assert f"a chance of {best:.1%}" in Shown("prediction", lesson).text("title")


def test_rewrite_takes_ones_own_names_and_says_what_does_not_fit(tmp_path):
    model = own(tmp_path, context=8)
    lesson, typed = Lesson(Course(models=[model])), {"subject": "Romeo", "like": "Juliet"}
    shown = Shown("rewrite", lesson, **typed, block=2)
    # In the last block, the subject comes to predict just what the other name does.
    best = 100 * model.run("Juliet").probabilities.max()
    assert pytest.approx(best, abs=0.06) in percents(shown.text("verdict"))
    assert not shown.errors and shown.text("prompt") == "Romeo"
    assert "no token for “é”" in Shown("rewrite", lesson, subject="Zoé").errors["subject"]
    assert "from 1 to 8" in Shown("rewrite", lesson, **typed, prompt="Romeo says").errors["prompt"]


@pytest.mark.parametrize(("gain", "guesses"), [(0.01, True), (10, False)])
def test_a_model_that_has_learned_little_is_said_to_guess(tmp_path, gain, guesses):
    state = {n: w for n, w in nanogpt(len(LETTERS)).items() if not n.endswith("bias")}
    state["transformer.ln_f.weight"] *= gain
    lesson = Lesson(Course(models=[load_model(state, HEADS, write_meta(tmp_path))]))
    shown = Shown("model", lesson, prompt="A cat ")
    assert ("guessing among its 57 tokens" in shown.text("warnings")) == guesses
    assert "ends in a space" not in shown.text("warnings")
    assert f"({2 * 12 * 48:,} parameters) and their merged layer (144)" in shown.text("collapse")


def test_a_widget_takes_a_model_and_later_another(tmp_path):
    first = widget("model", model=own(tmp_path), prompt="A cat", block=1)
    assert (first.model, first.prompt, first.block) == ("mine.safetensors", "A cat", 1)
    twin = first.clone()
    assert (twin.model, twin.block) == ("mine.safetensors", 1)
    first.param.update(model=own(tmp_path, "ACGT"), prompt="GATTACA")
    assert list(first.param.position.objects) == list(range(7))
    with pytest.raises(ValueError, match="no token for “c”"):
        first.prompt = "Ac"
    twin.prompt = "Ac"
    with pytest.raises(ValueError, match="what load_model returns, not dict"):
        widget("prediction", model=nanogpt())


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["--model", "out/ckpt.pt"], "There is no file out/ckpt.pt."),
        (["--heads", "12"], "Add --model FILE."),
    ],
)
def test_serve_refuses_before_it_listens(arguments, named):
    result = command("serve", *arguments)
    assert result.returncode == 2 and result.stderr.strip().endswith(named)
