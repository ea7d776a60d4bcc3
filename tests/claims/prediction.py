"""The prediction view's parts add up, in its numbers and in its picture, as its verdict says."""

import re

import numpy as np
import pytest

from tests.helpers import numbers


def shares(shown, name):
    """`name` is attention or ffn, for each block; or rest, total, attention-sum or ffn-sum."""
    found = re.findall(
        rf"data-{name}>([^<]*)", shown.pieces["html shares"] + shown.pieces["html verdict"]
    )
    return [numbers(each)[0] for each in found]


def check(shown):
    attention, ffn = shares(shown, "attention"), shares(shown, "ffn")
    [rest], [total] = shares(shown, "rest"), shares(shown, "total")
    [attends], [feeds] = shares(shown, "attention-sum"), shares(shown, "ffn-sum")
    assert [attends, feeds] == pytest.approx([sum(attention), sum(ffn)], abs=0.005 * (len(ffn) + 1))
    assert total == pytest.approx(rest + attends + feeds, abs=0.021)

    lead, margin = feeds - attends, 0.1 * max(attends, feeds)
    writer = "both" if abs(lead) < margin else "ffn" if lead > 0 else "attention"
    writer = "start" if rest > max(attends, feeds, 0) else writer if margin > 0 else "neither"
    assert shown.says("verdict") == {writer, "direct"}

    bar = r'<i class="([^"]*)" style="left: ([\d.]+)%; width: ([\d.]+)%'
    bars = [(c, float(x), float(w)) for c, x, w in re.findall(bar, shown.pieces["html shares"])]
    values = [rest, *np.ravel([attention, ffn], order="F")]
    level = shown.pieces["css zero"]
    scale = max(width for _, _, width in bars) / max(map(abs, values))
    for (kind, left, width), value in zip(bars, values, strict=True):
        start, end = (left + width, left) if "falls" in kind else (left, left + width)
        assert 0 <= left <= left + width <= 100.1
        assert end - start == pytest.approx(value * scale, abs=0.2 + 0.01 * scale)
        assert start == pytest.approx(level, abs=0.21)
        level = end

    fills = [
        float(each) for each in re.findall(r'fill-opacity="([\d.]+)"', shown.pieces["html shares"])
    ]
    added = np.clip(values[1:], 0, None)
    if added.max() > 0.5:  # Smaller numbers are too coarse to give their ratios.
        assert fills == pytest.approx(added / added.max(), abs=0.07)
