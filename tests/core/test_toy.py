import os
import subprocess
import sys

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from ffn_widget.core.toy import ToyBlock

WORDS = ["Every", "effort", "moves", "you"]


def test_the_numbers_are_the_same_in_another_process():
    code = (
        f"from ffn_widget.core.toy import *; print(ToyBlock.seeded(7).ffn_input({WORDS}).tolist())"
    )
    other = subprocess.check_output(
        [sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": "5"}
    )
    assert other.decode().strip() == str(ToyBlock.seeded(7).ffn_input(WORDS).tolist())


def test_a_row_is_normed_and_depends_on_earlier_words_only():
    block = ToyBlock.seeded(0)
    rows, changed = block.ffn_input(WORDS), block.ffn_input(["Every", "effort", "helps", "you"])
    assert_allclose([rows.mean(1), rows.std(1) - 1], 0, atol=1e-4)
    assert (np.abs(rows - changed).max(1) > 1e-9).tolist() == [False, False, True, True]


def test_widening_keeps_the_units_that_were_there():
    narrow, wide = (ToyBlock.seeded(3).ffn(expansion, "gelu") for expansion in (2, 7))
    assert wide.w1.shape == (8, 56)
    assert_array_equal(wide.w1[:, :16], narrow.w1)
    assert_array_equal(wide.b1[:16], narrow.b1)
    assert wide.b1.all() and wide.b2.all()
