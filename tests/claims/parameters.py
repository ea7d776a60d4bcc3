"""The verdict, the bars, the table of experts and the ledger tell of the same counts."""

import math
import re

import pytest


def numbers(text):
    return [int(n.replace(",", "")) for n in re.findall(r"\d[\d,]*(?<!,)", text)]


def check(shown):
    verdict = shown.text("verdict")
    claim = re.search(r"holds? ([\d,]+ of [\d,]+) parameters, <?(\d+)%", verdict)
    ffn, total = numbers(claim[1])
    groups, shares, used = (shown.column("model_shares", c) for c in ("group", "share", "used"))
    assert numbers(shown.text("model-title")) == [total]
    assert shares[0] == pytest.approx(ffn / total, abs=1e-4)
    assert abs(int(claim[2]) - 100 * shares[0]) <= 1
    largest = groups[shares.index(max(shares))]
    assert ("No other part" if largest == "FFN" else f"{largest.lower()}.") in verdict

    rows = re.findall(r"<tr> <td>(.*?)</tr>", shown.pieces["html ledger"])
    cells = [row.split("<td>") for row in rows]
    assert sum(numbers(row[-1])[0] for row in cells) == total
    for formula, _, blocks, in_all in cells:
        if " = " in formula:
            factors = numbers(formula.split(" = ")[1]) + numbers(blocks)
            assert [math.prod(factors)] == numbers(in_all)

    assert ("one token uses" in verdict) == (used != shares) == bool(shown.text("legend"))
    if used != shares:
        each, blocks, held, routed, _, top, running, rest, _, all_held, active = numbers(
            shown.pieces["html held"]
        )
        assert (routed, running) == (each * blocks * held, each * blocks * top)
        assert (all_held, active) == (routed + rest, running + rest) and all_held == total
        assert sum(used) == pytest.approx(active / total, abs=1e-3)
        assert f"only {top} of a block’s {held} experts" in verdict
