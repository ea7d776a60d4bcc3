import numpy as np
import pytest
from numpy.testing import assert_allclose

from ffn_widget import Edit, load_model
from ffn_widget.models.memories import Memories
from ffn_widget.models.recording import SHIPPED, sentences
from ffn_widget.models.study import Study
from tests.helpers import TINY

PROMPT = "The capital of France is"
SENTENCES = sentences()[:30]


@pytest.fixture(scope="module", params=["gpt2", "llama"])
def model(request):
    return load_model(TINY / request.param)


def test_contexts_are_where_single_runs_find_the_unit_most_extreme(model):
    memories = Memories(model, SENTENCES, lambda *_: None)
    rows = [model.run(sentence).blocks[2].hidden[1:, 7] for sentence in SENTENCES]
    for sign in (1, -1):
        peaks = sorted((max(sign * row) for row in rows), reverse=True)[:4]
        assert_allclose([sign * c[2] for c in memories.contexts(2, 7, sign)], peaks, atol=0.051)
    before, token, _ = memories.contexts(2, 7, 1)[0]
    assert before.removeprefix("…") + token in SENTENCES[np.argmax([max(row) for row in rows])]


def test_a_last_block_push_is_the_lead_that_silencing_takes_away(model):
    """There the direct path is the only one, but for the final norm's scale, which is put back."""
    run, study = model.run(PROMPT), Study(model, PROMPT, None)
    norm, predicted = model._weights.final_norm, run.probabilities.argmax()
    shift = model._weights.unembedding @ (norm.shift + 0 * norm.gain)

    def scale(run):
        return np.sqrt(np.mean(norm.centred(run._streams[2][-1] + run.blocks[2].output[-1]) ** 2))

    def lead(run):
        scores = np.log(run.probabilities) - shift
        return (scores[predicted] - scores.mean()) * scale(run)

    _, unit, push = next(each for each in study._pushers if each[0] == 2)
    silenced = model.run(PROMPT, {2: Edit(silence=[unit])})
    assert (lead(run) - lead(silenced)) / scale(run) == pytest.approx(push, rel=1e-3)


def test_silencing_and_swapping_combine(model):
    study = Study(model, PROMPT, None)
    block, unit, _ = study.overview()["pushers"][0]
    edited = model.run(PROMPT, {block: Edit("relu", [unit])}).probabilities
    assert study.outcome(1, (block, "relu"))["likeliest"][0][1] == pytest.approx(
        edited.max(), rel=1e-3
    )


def test_the_shipped_recordings_are_at_most_a_megabyte():
    assert SHIPPED.stat().st_size <= 1_000_000
