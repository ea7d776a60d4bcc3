"""Caches that are bounded by bytes."""

import tracemalloc

import numpy as np
import pytest

from ffn_widget.core.toy import ToyBlock
from ffn_widget.jobs.cache import Cache, remembered


@pytest.mark.parametrize(
    "make",
    [
        lambda n: np.zeros(5000),
        lambda n: np.zeros(5000)[:3],
        lambda n: f"{n}×" * 5000,
        lambda n: {"rows": [[n + i / 7] for i in range(200)]},
        ToyBlock.seeded,
    ],
    ids=["array", "slice", "text", "nested", "dataclass"],
)
def test_a_full_cache_holds_about_its_bytes(make):
    recall = remembered(megabytes=1)(make)
    make(0)
    tracemalloc.start()
    for n in range(150):
        recall(n)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert 0.7e6 < held < 1.2e6


def test_what_was_used_longest_ago_goes_first_and_a_large_key_counts():
    cache = Cache(megabytes=1)
    for name in "ab":
        cache.put(name, "x" * 400_000)
    cache.get("a")
    cache.put("c" * 400_000, "")
    assert cache.get("a") and not cache.get("b")
    cache.put("too large", "x" * 2_000_000)
    assert cache.get("too large") and not cache.get("a")
