"""The shipped recordings, against a fresh run.

Another processor rounds differently, so a near tie may change places, and a tenth may tip over.
"""

import json
import math

import pytest

from ffn_widget import load_model
from ffn_widget.models.memories import Memories
from ffn_widget.models.recording import SHIPPED_PROMPTS, sentences, shipped
from ffn_widget.models.study import Study


def leaves(answer):
    if isinstance(answer, dict | list):
        parts = answer.values() if isinstance(answer, dict) else answer
        return [leaf for part in parts for leaf in leaves(part)]
    return [answer]


def agree(recorded, fresh):
    for name, part in recorded.items():
        slack = {"tenths": 1, "silent": 1, "contexts": 0.11, "pushers": 0.011}.get(name)
        near = {"rel_tol": 0, "abs_tol": slack} if slack else {"rel_tol": 2e-3, "abs_tol": 2e-4}
        for old, new in zip(leaves(part), leaves(fresh[name]), strict=True):
            exact = isinstance(old, str) or (isinstance(old, int) and slack != 1)
            if not (old == new if exact else math.isclose(old, new, **near)):
                return False
    return recorded.keys() == fresh.keys()


@pytest.mark.parametrize("recording", shipped(), ids=lambda recording: recording.model)
def test_a_recording_is_what_the_model_says_now(recording):
    assert tuple(recording.answers) == SHIPPED_PROMPTS[recording.model]
    model = load_model(recording.model)
    memories = Memories(model, sentences(), lambda *_: None)
    for prompt, answers in recording.answers.items():
        study = Study(model, prompt, lambda: memories)
        differing = [
            key for key, answer in answers.items() if not agree(answer, study(*json.loads(key)))
        ]
        assert not [key for key in differing if "overview" in key or "collapse" in key]
        assert len(differing) <= len(answers) / 100, differing
