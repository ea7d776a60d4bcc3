"""Contributions and rewrites, on tiny models. tests/oracle has transformers do the same."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from ffn_widget import load_model
from ffn_widget.models import whitening
from ffn_widget.models.answers import sentences
from ffn_widget.models.model_analysis import ModelAnalysis
from ffn_widget.models.rewrite_analysis import analyse_rewrite, standing_out, with_random_value
from ffn_widget.models.rewrites import RewriteCase, mention, rewrite_case, rewrite_examples
from tests.helpers import TINY


@pytest.fixture(scope="module", params=["gpt2", "llama", "neox"])
def model(request):
    return load_model(TINY / request.param)


@pytest.mark.parametrize("edited", [False, True])
def test_contributions_add_up_to_the_score_above_the_mean(model, edited):
    edits = {1: model.rewrite("A cat", "A dog", 1, whiten=False)} if edited else None
    run = model.run("A cat sat", edits)
    scores, parts = np.log(run.probabilities), run.contributions(np.int64(7))
    assert len(parts.attention) == len(parts.ffn) == 3 and type(parts.rest) is float
    total = parts.attention.sum() + parts.ffn.sum() + parts.rest
    assert total == pytest.approx(scores[7] - scores.mean(), abs=1e-3)


@pytest.mark.parametrize("whiten", [False, True])
def test_rewritten_in_the_last_block_the_subject_predicts_what_the_other_does(model, whiten):
    before = model.run("A cat").probabilities
    edit = model.rewrite("A cat", like="The dog", block=2, whiten=whiten)
    after = model.run("A cat", {2: edit}).probabilities
    assert_allclose(after, model.run("The dog").probabilities, atol=1e-4)
    assert np.abs(after - before).max() > 0.01
    assert_array_equal(model.run("A cat").probabilities, before)


def test_whitening_is_kept_within_its_size_and_is_the_same_in_any_order(monkeypatch):
    def keys(blocks):
        model = load_model(TINY / "gpt2")
        found = {block: model.rewrite("A cat", "A dog", block).rewrite.key for block in blocks}
        return found, sorted(model._whitening._kept)

    upwards, kept = keys([0, 1, 2])
    assert kept == [0, 1, 2]
    monkeypatch.setattr(whitening, "KEPT_MEGABYTES", 2.5 * 4 * 48**2 / 1e6)
    mixed, kept = keys([2, 0, 2, 1])
    assert kept == [1, 2]
    for block, key in upwards.items():
        assert_array_equal(mixed[block], key)


def test_a_whitened_key_matches_ordinary_text_less(model):
    rows = np.vstack([model.run(text).blocks[1].hidden[1:] for text in sentences()[:20]])
    plain, whitened = (model.rewrite("A cat", "A dog", 1, w).rewrite.key for w in (False, True))
    assert np.linalg.norm(rows @ whitened) < np.linalg.norm(rows @ plain)


def test_the_views_numbers_are_those_of_single_runs(model):
    controls = (("reworded", "So A cat was"), ("others", "A cow is"))
    case = RewriteCase("A cat", "The dog", "A cat is", controls)
    answer = analyse_rewrite(ModelAnalysis(model), case, 0, True)
    texts, edit = ["A cat is", "So A cat was", "A cow is"], model.rewrite("A cat", "The dog", 0)
    before, wanted = (
        [model.run(t).probabilities for t in texts],
        model.run("The dog is").probabilities,
    )
    words = [standing_out(wanted, before[0])] * 2 + [before[2].argmax()]
    after = [model.run(text, {0: edit}).probabilities for text in texts]
    for changes, word, old, new in zip(
        [answer["edited"], *answer["controls"]], words, before, after, strict=True
    ):
        assert changes[0][1:] == pytest.approx([old[word], new[word]], rel=2e-3)
        for moved in [old.argmax(), new.argmax(), *np.flatnonzero(abs(new - old) >= 0.02)]:
            assert pytest.approx([old[moved], new[moved]], rel=2e-3) in [c[1:] for c in changes]
    assert answer["goal"] == pytest.approx(wanted[words[0]], rel=2e-3)
    assert len(set(answer["random"]) - {answer["edited"][0][2]}) == 3
    random = with_random_value(edit.rewrite, 0)
    assert np.linalg.norm(random.value) == pytest.approx(np.linalg.norm(edit.rewrite.value), 1e-5)


@pytest.mark.parametrize(
    ("wanted", "word"), [([0.48, 0.11, 0.02], 1), ([0.48, 0.04, 0.02], 0), ([0.2, 0.04, 0.02], 1)]
)
def test_the_word_that_stands_out_gains_much_and_multiplies(wanted, word):
    assert standing_out(np.array(wanted), np.array([0.17, 0.005, 1e-6])) == word


def test_a_new_subject_takes_the_examples_place_and_is_never_its_own_bystander():
    case = rewrite_case(rewrite_examples()[0], "Mark Zuckerberg")
    assert (case.like, case.prompt) == ("Bill Gates", "Mark Zuckerberg was the founder of")
    assert [text for kind, text in case.controls if kind != "unrelated"] == [
        "Mark Zuckerberg was the CEO of",
        "Jeff Bezos was the founder of",
        "Randi Zuckerberg was the founder of",
    ]
    own = rewrite_case(rewrite_examples()[0], "Ann", prompt="Anna plays")
    assert {kind for kind, _ in own.controls} == {"unrelated"}
    assert not mention("Ann").search(own.prompt) and mention("Ann").search("Is ann here")
