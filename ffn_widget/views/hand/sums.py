"""Arithmetic as it is written on paper. What is printed adds up at the precision printed."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from cachetools.func import lru_cache

DECIMALS = 3
_MOST_DECIMALS = 12
_MOST_DIGITS = 11  # Beyond these, a float's own rounding would show.
_NOISE = 1e-13


@lru_cache(maxsize=1024)
def _rounded(value: float, extra: int = 0) -> tuple[float, int]:
    """A value and its decimals: all of a short one, and two digits even of a small one."""
    if abs(value) < _NOISE:
        return 0.0, DECIMALS
    size = math.floor(math.log10(abs(value)))
    short = _same(value, round(value, DECIMALS + 1))
    decimals = max(DECIMALS + short, min(1 - size, 8))
    decimals = min(decimals, _MOST_DIGITS - 1 - size) + extra
    return round(value, decimals) + 0.0, decimals


def _same(a: float, b: float) -> bool:
    return math.isclose(a, b, rel_tol=_NOISE, abs_tol=_NOISE)


@lru_cache(maxsize=1024)  # One change leaves most numbers as they were.
def written(value: float, extra: int = 0) -> str:
    """A rounded number keeps its last zeros, which show how precise it is."""
    near, decimals = _rounded(float(value), extra)
    text = f"{near:.{max(decimals, 0)}f}"
    if "." in text and (near == 0 or _same(near, value)):
        text = text.rstrip("0").removesuffix(".")
    return text.replace("-", "−")


def pair(row: Iterable[float]) -> str:
    return f"({', '.join(map(written, row))})"


def equals(value: float) -> str:
    """The value after "=", or after "≈" if it is rounded."""
    value = float(value)
    exact = _same(value, _rounded(value)[0]) and not 0 < abs(value) < _NOISE
    return f"{'=' if exact else '≈'} {written(value)}"


@dataclass(frozen=True)
class Sum:
    terms: list[list[str]]  # each is a product, and a negative factor is in brackets
    result: str  # with its "=" or "≈"


def written_sum(terms: Sequence[Sequence[float]], result: float) -> Sum:
    """The factors get as many more decimals as it takes for them to give the printed result."""
    terms, result = [[float(f) for f in term] for term in terms], float(result)
    printed, decimals = _rounded(result)
    for extra in range(_MOST_DECIMALS):
        total = math.fsum(math.prod(_rounded(f, extra)[0] for f in term) for term in terms)
        if abs(total - printed) < 0.5 * 10.0**-decimals:
            break
    factors = [[written(f, extra) for f in term] for term in terms]
    return Sum(
        [[f"({f})" if f.startswith("−") else f for f in term] for term in factors],
        f"{'=' if _same(total, printed) else '≈'} {written(result)}",
    )


def layer_sums(
    row: Iterable[float],
    weights: Iterable[Iterable[float]],
    biases: Iterable[float] | None,
    results: Iterable[float],
) -> list[Sum]:
    """The sum behind each entry of `row @ weights + biases`."""
    inputs, added = list(row), None if biases is None else list(biases)
    return [
        written_sum([*zip(inputs, column, strict=True), *([[added[j]]] if added else [])], result)
        for j, (column, result) in enumerate(zip(zip(*weights, strict=True), results, strict=True))
    ]
