import numpy as np
import pytest
from numpy.testing import assert_allclose

from ffn_widget import Edit, load_model
from ffn_widget.jobs.progress import reporting_to
from ffn_widget.models.answers import SHIPPED, sentences
from ffn_widget.models.contexts import UnitContexts
from ffn_widget.models.model_analysis import ModelAnalysis
from ffn_widget.models.prompt_analysis import PromptAnalysis
from tests.helpers import TINY
from tests.models.folders import edit_json

PROMPT = "The capital of France is"
SENTENCES = sentences()[:30]


@pytest.fixture(scope="module", params=["gpt2", "llama", "neox"])
def model(request):
    return load_model(TINY / request.param)


def analysis_of(model):
    return PromptAnalysis(ModelAnalysis(model), PROMPT)


def reads_anew(folder, sentences=SENTENCES):
    reports, contexts = [], UnitContexts(load_model(folder), sentences)
    with reporting_to(lambda *report: reports.append(report)):
        contexts.read()
    return bool(reports), contexts.of(1, 3, 1)


def test_a_reading_is_kept_until_the_model_or_the_sentences_change(copy):
    folder = copy("gpt2")
    read, contexts = reads_anew(folder)
    assert read and reads_anew(folder) == (False, contexts)
    assert reads_anew(folder, SENTENCES[1:])[0]
    edit_json(folder / "config.json", activation_function="relu")
    assert reads_anew(folder)[0]


@pytest.mark.parametrize("kept", [0, 10, -100])
def test_a_damaged_reading_is_made_again(readings, kept):
    _, contexts = reads_anew(TINY / "gpt2")
    (file,) = readings.rglob("*.npz")
    file.write_bytes(file.read_bytes()[:kept])
    assert reads_anew(TINY / "gpt2") == (True, contexts)
    assert reads_anew(TINY / "gpt2") == (False, contexts)


def test_a_reading_needs_no_place_to_be_kept(readings):
    readings.write_text("a file, where a folder should be")
    assert len(reads_anew(TINY / "gpt2")[1]) == 4


def test_controls_get_the_edit_of_the_prompt_and_random_units_do_not(model):
    analysis = analysis_of(model)
    controls = (("reworded", "France’s capital is"), ("others", "A cat"), ("unrelated", "x"))
    pushers = [(block, unit) for block, unit, _ in analysis.overview()["pushers"][:5]]

    def chance(text, units, word):
        edits = {
            b: Edit("none" if b == 1 else None, [u for c, u in units if c == b]) for b in range(3)
        }
        return model.run(text, edits).probabilities[word]

    texts = [text for _, text in controls]
    words = [model.run(text).probabilities.argmax() for text in (PROMPT, *texts[1:])]
    before = [model.run(text).probabilities[word] for text, word in zip(texts, words, strict=True)]
    answer = analysis.effects(controls, 5, (1, "none"))
    followed = [changes[0] for changes in answer["controls"]]
    assert [old for _, old, _ in followed] == pytest.approx(before, rel=1e-3)

    draws = [analysis.random_units(draw, 5) for draw in range(3)]
    for draw in draws:
        assert [b for b, _ in draw] == [b for b, _ in pushers] and len({*draw, *pushers}) == 10
    expected = [chance(text, pushers, word) for text, word in zip(texts, words, strict=True)]
    expected += [chance(PROMPT, draw, words[0]) for draw in draws]
    assert [new for *_, new in followed] + answer["random"] == pytest.approx(expected, rel=1e-3)


def test_contexts_are_where_single_runs_find_the_unit_most_extreme(model):
    contexts = UnitContexts(model, SENTENCES)
    contexts.read()
    rows = [model.run(sentence).blocks[2].hidden[1:, 7] for sentence in SENTENCES]
    for sign in (1, -1):
        peaks = sorted((max(sign * row) for row in rows), reverse=True)[:4]
        assert_allclose([sign * c[2] for c in contexts.of(2, 7, sign)], peaks, atol=0.051)
    before, token, _ = contexts.of(2, 7, 1)[0]
    assert before.removeprefix("…") + token in SENTENCES[np.argmax([max(row) for row in rows])]


def test_a_last_block_push_is_the_lead_that_silencing_takes_away(model):
    """There the direct path is the only one, but for the final norm's scale, which is put back."""
    run, analysis = model.run(PROMPT), analysis_of(model)
    norm, predicted = model.weights.final_norm, run.probabilities.argmax()
    shift = model.weights.unembedding @ (0 * norm.gain if norm.shift is None else norm.shift)

    def scale(run):
        return np.sqrt(np.mean(norm.centred(run.steps[2].leaving[-1]) ** 2))

    def lead(run):
        scores = np.log(run.probabilities) - shift
        return (scores[predicted] - scores.mean()) * scale(run)

    unit = analysis.overview()["top_pushers"][2]
    push = analysis.unit(2, unit, 1)["push"]
    silenced = model.run(PROMPT, {2: Edit(silence=[unit])})
    assert (lead(run) - lead(silenced)) / scale(run) == pytest.approx(
        push, abs=0.0051
    ) and push > 0.05


def test_silencing_and_swapping_combine(model):
    analysis = analysis_of(model)
    block, unit, _ = analysis.overview()["pushers"][0]
    edited = model.run(PROMPT, {block: Edit("relu", [unit])}).probabilities
    assert analysis.outcome(1, (block, "relu"))["likeliest"][0][1] == pytest.approx(
        edited.max(), rel=1e-3
    )


def test_the_shipped_recordings_stay_small():
    assert SHIPPED.stat().st_size <= 1_250_000
