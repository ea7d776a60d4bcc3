"""Each exercise: its arguments, the inputs that it is tried on, and the core's answer to them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from ffn_widget.core.activations import Array, gelu, gelu_tanh
from ffn_widget.core.network import FeedForward, GatedFeedForward
from ffn_widget.teaching.lab import mistakes

Arrays = dict[str, Array]  # a function's arguments or its results, by name
Sizes = tuple[int, int, int]  # tokens, d and width

OUTPUT = "the output"  # the name of a function's only result
_AXES = {
    **{"x": "td", "upstream": "td", "b1": "w", "w2": "wd", "b2": "d"},
    **dict.fromkeys(("w1", "w_gate", "w_up"), "dw"),
}
_SIMPLE_NUMBERS = (1.0, -1.0, 2.0, -2.0, 3.0, -3.0)


@dataclass(frozen=True)
class Exercise:
    arguments: tuple[str, ...]
    answer: Callable[..., Arrays]
    mistakes: Callable[..., dict[str, mistakes.Results]]

    def inputs(self) -> list[Arrays]:
        """The first has square matrices, so that a mistake in their order still gives numbers."""
        if self.arguments == ("z",):
            return [{"z": np.linspace(-6, 6, 241)}, {"z": np.array([12, -0.013, -12, 0.37])}]
        normal = np.random.RandomState(0).standard_normal
        return [
            {name: normal(shape) for name, shape in self._shapes(sizes).items()}
            for sizes in [(3, 4, 4), (2, 3, 5), (6, 5, 2), (4, 4, 4), (7, 8, 32)]
        ]

    def further_inputs(self) -> dict[str, Arrays]:
        """A real model would give these. To fail on one with an exception or NaN earns a remark."""
        further = {"matrix": np.linspace(-3, 2, 6).reshape(2, 3), "large": np.array([60.0, -60.0])}
        return {name: {"z": z} for name, z in further.items() if self.arguments == ("z",)}

    def small_inputs(self) -> Iterator[Arrays]:
        """Inputs that can be worked through on paper, the smallest first."""
        if self.arguments == ("z",):
            singles = [[z] for z in (0.0, *_SIMPLE_NUMBERS, 0.5, -0.5, 6.0, -6.0, 12.0, -12.0)]
            yield from ({"z": np.array(z)} for z in (*singles, [1.0, -1.0]))
            return
        choose = np.random.RandomState(0).choice
        for tokens, d, width in sorted(product((1, 2, 3), repeat=3), key=sum):
            shapes = self._shapes((tokens, d, width))
            for count in (1, 2, 2, 2, 2, 4, 4, 4, 4, 6, 6, 6):
                arrays = {name: choose(_SIMPLE_NUMBERS[:count], s) for name, s in shapes.items()}
                if "b1" in arrays:  # No unit may sit at 0, where ReLU's slope can be 0 or 1.
                    arrays["b1"] += 0.5
                yield arrays

    def _shapes(self, sizes: Sizes) -> dict[str, tuple[int, ...]]:
        size = dict(zip("tdw", sizes, strict=True))
        return {name: tuple(size[axis] for axis in _AXES[name]) for name in self.arguments}


def _backward(x: Array, w1: Array, b1: Array, w2: Array, b2: Array, upstream: Array) -> Arrays:
    """These are in the order of the pass, so the first wrong one shows where it went wrong."""
    gradients = FeedForward(w1, b1, w2, b2, "relu").gradients(x, upstream)
    return {f"the gradient of {name}": gradients[name] for name in ("b2", "w2", "b1", "w1", "x")}


_WEIGHTS = ("w1", "b1", "w2", "b2")
EXERCISES = {
    "gelu": Exercise(("z",), lambda z: {OUTPUT: gelu(z)}, mistakes.in_gelu),
    "gelu_tanh": Exercise(("z",), lambda z: {OUTPUT: gelu_tanh(z)}, mistakes.in_gelu_tanh),
    "forward": Exercise(
        ("x", *_WEIGHTS),
        lambda x, w1, b1, w2, b2: {OUTPUT: FeedForward(w1, b1, w2, b2, "relu")(x)},
        mistakes.in_forward,
    ),
    "merge": Exercise(
        _WEIGHTS, lambda *weights: vars(FeedForward(*weights).collapse()), mistakes.in_merge
    ),
    "swiglu": Exercise(
        ("x", "w_gate", "w_up", "w2"),
        lambda x, *weights: {OUTPUT: GatedFeedForward(*weights)(x)},
        mistakes.in_swiglu,
    ),
    "backward": Exercise(("x", *_WEIGHTS, "upstream"), _backward, mistakes.in_backward),
}
