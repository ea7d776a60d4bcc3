"""The verdict, the bars, the table of experts and the ledger tell of the same counts."""

import math

import pytest

from tests.claims.sentences import number, numbers, sentences, table

GROUPS = ("ffn", "attention", "embeddings", "norms")  # as the bars stand


def check(shown):
    said = sentences(shown)
    ffn, total, percent = (number(said["share"][name]) for name in ("ffn", "all", "share"))
    shares, used = (shown.column("model_shares", column) for column in ("share", "used"))
    assert numbers(shown.text("model-title")) == [total]
    assert shares[0] == pytest.approx(ffn / total, abs=1e-4)
    assert abs(percent - 100 * shares[0]) <= 1
    largest = GROUPS[shares.index(max(shares))]
    assert [name for name in said if name.startswith("largest")] == [f"largest-{largest}"]

    cells = [row for row in table(shown, "ledger") if len(row) == 4]
    assert sum(numbers(row[-1])[0] for row in cells) == total
    for formula, _, blocks, in_all in cells:
        if " = " in formula:
            factors = numbers(formula.split(" = ")[1]) + numbers(blocks)
            assert [math.prod(factors)] == numbers(in_all)

    assert ("active" in said) == (used != shares) == bool(shown.text("legend"))
    if used != shares:
        (each,) = numbers(shown.pieces["html held"].partition("<tbody>")[2].partition("</th>")[0])
        experts, others, in_all = (numbers(" ".join(row)) for row in table(shown, "held"))
        blocks, held, routed, _, top, running = experts
        (rest, _), (all_held, active) = others, in_all
        assert (routed, running) == (each * blocks * held, each * blocks * top)
        assert (all_held, active) == (routed + rest, running + rest) and all_held == total
        assert sum(used) == pytest.approx(active / total, abs=1e-3)
        assert [number(said["running"][name]) for name in ("top", "held")] == [top, held]
