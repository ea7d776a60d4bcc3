"""Whatever is given to the public interface, it works or a ValueError says why not."""

from pathlib import Path

import numpy as np
import pytest

from ffn_widget import FeedForward, GatedFeedForward, count_parameters, widget
from ffn_widget.views import VIEWS, showing
from tests.helpers import LESSON

W, B = np.ones((2, 2)), np.ones(2)
PLAIN, GATED = FeedForward(W, B, W, B), GatedFeedForward(W, W, W)
ODD = [
    *(None, True, -1, 2.5, float("nan"), 10**400, 10**5000, 1j, "a", b"a", Path("a"), ...),
    *([], [None], [[1], [1, 2]], ["a", "b"], (1,), {1}, {}, {1: 2}, {(1, 2): {3: None}}, range(2)),
    *(np.ones(2), np.ones((2, 2, 2)), np.array(1), np.array(["a"]), np.int64(1), np.ndarray),
    *(object(), len, lambda: 1, iter([1]), PLAIN, GATED),
]
CONFIG = {"model_type": "gpt2", "n_embd": 8, "n_layer": 1, "n_head": 2}
STATE = {"fc1.weight": W, "fc2.weight": W}
CALLS = [
    (FeedForward, {"w1": W, "b1": B, "w2": W, "b2": B, "activation": "relu"}),
    (GatedFeedForward, {"w_gate": W, "w_up": W, "w2": W, "activation": "relu"}),
    (FeedForward.from_state_dict, {"state": STATE, "activation": "relu", "layout": None}),
    (GatedFeedForward.from_state_dict, {"state": STATE | {"fc3.weight": W}, "activation": "relu"}),
    (lambda **state: FeedForward.from_state_dict(state), STATE | {"fc1.bias": B}),
    *((each, {"x": B}) for each in (PLAIN, PLAIN.trace, PLAIN.collapse(), GATED, GATED.trace)),
    *((each.gradients, {"x": B, "upstream": B}) for each in (PLAIN, GATED)),
    (count_parameters, {"config": CONFIG}),
    (
        lambda **config: count_parameters(config),
        CONFIG | dict.fromkeys(["architectures", "tie_word_embeddings", "bias", "num_experts"]),
    ),
    (widget, {"view": "collapse", "ffn": PLAIN, "rows": W, "theme": "", "margin": 0}),
]


def other_errors(call):
    found = []
    for value in ODD:
        try:
            call(value)
        except ValueError as error:
            if "truth value" in str(error):  # NumPy's, which names no cause
                found.append((type(value), error))
        except Exception as error:
            found.append((type(value), error))
    return found


@pytest.mark.parametrize(("function", "good"), CALLS, ids=range(len(CALLS)))
def test_any_argument(function, good):
    function(**good)
    for name in good:
        assert other_errors(lambda value, n=name: function(**good | {n: value})) == [], name


@pytest.mark.parametrize("view", [view for view in VIEWS if view not in showing("models")])
def test_any_setting(view):
    w = widget(view)
    for setting in LESSON.view(view).settings:
        name = "units" if setting.name == "width" else setting.name
        assert other_errors(lambda value, n=name: setattr(w, n, value)) == [], name


@pytest.mark.parametrize(
    ("given", "named"),
    [
        ({"view": PLAIN}, "ffn="),
        ({"view": None}, "view’s name"),
        ({"sentence": ["a", "b"]}, "sentence must be text, not list"),
        *(({name: 1}, f"no setting “{name}”") for name in ("embed", "query", "self", "tour")),
    ],
    ids=range(7),
)
def test_the_cause_is_named(given, named):
    with pytest.raises(ValueError, match=named):
        widget(**given)
