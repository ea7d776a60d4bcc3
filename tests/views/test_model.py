import pytest

from ffn_widget import load_model
from ffn_widget.lesson import Lesson
from ffn_widget.models.files import ModelFiles
from ffn_widget.views import Course
from tests.helpers import MARKUP, TINY, Shown

RECORDED = Lesson(Course(models=[]))
OFFERING = Lesson(Course(models=[str(TINY / "llama")]))


def test_silencing_five_units_takes_basketball_away():
    shown = Shown("model", RECORDED, silence=5)
    assert "“ basketball” goes from 13.5% to 0.2%" in shown.text("verdict")
    assert "basketball" not in shown.text("after")
    assert shown.text("source") == "Recorded run"


def test_the_eiffel_tower_example_shows_the_known_figures():
    shown = Shown("model", RECORDED, example=1, block=5, swap="none")
    assert "“ Paris” goes from 6.4%" in shown.text("verdict")
    assert "Now “ of” leads" in shown.text("verdict")
    assert "4,722,432" in shown.text("collapse") and "590,592" in shown.text("collapse")
    assert "London" in Shown("model", RECORDED, example=1, block=9, unit=2649).text("promoted")


def test_a_learners_prompt_is_run():
    shown = Shown("model", OFFERING, model="llama", prompt="A cat", block=1, position=0, any_unit=3)
    run = load_model(TINY / "llama").run("A cat")
    assert f"at {run.probabilities.max():.1%}" in shown.text("verdict")
    cells = [cell for line in shown.column("all_units", "image")[0] for cell in line]
    assert cells == pytest.approx(run.blocks[1].hidden[0], abs=0.051)
    assert "unit 3" in shown.text("memory-title")
    assert shown.text("source") != "Recorded run"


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


def test_a_download_waits_for_consent(monkeypatch):
    monkeypatch.setattr(ModelFiles, "download_size", lambda _: 548_000_000)
    lesson = Lesson(Course(models=[str(TINY / "llama")]))
    offer = Shown("model", lesson, model="llama").reply["errors"]["model"]["offer"]
    assert offer["button"] == "Download 548 MB"
    assert Shown("model", lesson, model="llama", **offer["changes"]).values["model"] == "llama"
