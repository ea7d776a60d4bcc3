"""The shipped recordings, against a fresh run.

Another processor rounds differently, so a near tie may change places, and a tenth may tip over.
"""

import json
import math
from itertools import product

import pytest

from ffn_widget import load_model
from ffn_widget.models.answers import GPT2, SHIPPED_PROMPTS, key, shipped
from ffn_widget.models.controls import standard
from ffn_widget.models.model_analysis import ModelAnalysis
from ffn_widget.models.prompt_analysis import PromptAnalysis
from ffn_widget.models.rewrite_analysis import analyse_rewrite
from ffn_widget.models.rewrites import rewrite_case, rewrite_examples


def leaves(answer):
    if isinstance(answer, dict | list):
        parts = answer.values() if isinstance(answer, dict) else answer
        return [leaf for part in parts for leaf in leaves(part)]
    return [answer]


def named(question, answer):
    return answer if isinstance(answer, dict) else {question: answer}


def agree(recorded, fresh):
    for name, part in recorded.items():
        slack = {
            "tenths": 1,
            "silent": 1,
            "contexts": 0.11,
            "pushers": 0.011,
            "push": 0.011,
            "words": 2e-3,
        }.get(name)
        near = {"rel_tol": 0, "abs_tol": slack} if slack else {"rel_tol": 2e-3, "abs_tol": 2e-4}
        if len(leaves(part)) != len(leaves(fresh[name])):
            return False
        for old, new in zip(leaves(part), leaves(fresh[name]), strict=True):
            exact = isinstance(old, str) or (isinstance(old, int) and slack != 1)
            if not (old == new if exact else math.isclose(old, new, **near)):
                return False
    return recorded.keys() == fresh.keys()


@pytest.mark.parametrize("recording", shipped(), ids=lambda recording: recording.model)
def test_a_recording_is_what_the_model_says_now(recording):
    assert tuple(recording.answers) == tuple(SHIPPED_PROMPTS[recording.model])
    shared = ModelAnalysis(load_model(recording.model))
    shared.contexts.read()
    for prompt, answers in recording.answers.items():
        analysis = PromptAnalysis(shared, prompt)
        assert tuple(map(tuple, answers[key("controls")])) == standard(prompt)
        asked = [(*json.loads(name), answer) for name, answer in answers.items()]
        # The controls take long, so they are run for every edit without a swap, and some with.
        asked = [
            each
            for place, each in enumerate(asked)
            if each[0] != "controls" and (each[0] != "effects" or not each[3] or place % 7 == 0)
        ]
        differing = [
            question
            for *question, answer in asked
            if not agree(named(question[0], answer), named(question[0], analysis(*question)))
        ]
        assert {question[0] for question in differing} <= {
            "units",
            "unit",
            "contexts",
            "outcome",
            "effects",
        }
        assert len(differing) <= len(asked) / 100, differing


@pytest.mark.parametrize("recording", shipped(), ids=lambda recording: recording.model)
def test_a_recorded_rewrite_is_what_the_model_says_now(recording):
    shared, recorded = ModelAnalysis(load_model(recording.model)), recording.rewrites()
    asked = [*product(map(rewrite_case, rewrite_examples()), (1, 2), (True, False))]
    if recording.model == GPT2:
        pairs = [("Elon Musk", "Jeff Bezos"), ("Tom Brady", "Tiger Woods")]
        asked += [(rewrite_case(rewrite_examples()[0], *names), 1, True) for names in pairs]
    for case, block, whiten in asked:
        old, new = recorded[case.key(block, whiten)], analyse_rewrite(shared, case, block, whiten)
        assert old.keys() == new.keys()
        for name, part in new.items():
            slack = 0.011 if name in ("key", "value") else 2e-3  # Those two have two decimals.
            assert leaves(old[name]) == [
                pytest.approx(leaf, rel=5e-3, abs=slack) if isinstance(leaf, float) else leaf
                for leaf in leaves(part)
            ]
