"""The views of a student's own model. Their claims are checked against their numbers."""

import pytest
from safetensors.numpy import save_file

from ffn_widget import load_model, widget
from ffn_widget.lesson.answers import Lesson
from ffn_widget.models.answers import GPT2
from ffn_widget.views import Course, showing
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


@pytest.mark.parametrize("view", ["prediction", "model"])
@pytest.mark.parametrize(("characters", "context"), [(LETTERS, 32), (LETTERS, 4), ("ACGT", 8)])
def test_a_view_shows_the_models_own_prediction(tmp_path, view, characters, context):
    model = own(tmp_path, characters, context)
    shown = Shown(view, Lesson(Course(models=[model])), silence=5)
    best = model.run(model.encoder.examples()[0]).probabilities.max()
    assert not shown.errors
    assert f"{100 * best:.0f}" in str(shown.pieces) or f"{100 * best:.1f}" in str(shown.pieces)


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
