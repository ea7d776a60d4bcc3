import base64
import json

import pytest

from ffn_widget.views.parameters.frame import PRESETS
from tests.helpers import Shown, cases


@pytest.mark.parametrize("case", cases("parameters"), ids=lambda case: case["name"])
def test_a_preset_and_its_uploaded_config_show_transformers_counts(case):
    preset = next(key for key, entry in PRESETS.items() if entry["name"] == case["name"])
    upload = (
        "data:;base64," + base64.b64encode(json.dumps(case["config"]).encode("utf-16")).decode()
    )
    for shown in (Shown("parameters", preset=preset), Shown("parameters", config=upload)):
        assert f"{case['ffn']:,} of {case['total']:,}" in shown.text("verdict")


@pytest.mark.parametrize(("tying", "total"), [("tied", "124,412,160"), ("untied", "163,009,536")])
def test_the_switches_give_the_counts_of_raschkas_book(tying, total):
    assert total in Shown("parameters", biases="no_qkv", tying=tying).text("model-title")


def test_a_classic_block_is_two_thirds_ffn():
    shown = Shown("parameters", preset="transformer", biases="off")
    assert shown.column("block_shares", "share")[0] == pytest.approx(2 / 3, abs=1e-3)


def test_pythias_embeddings_outweigh_everything_as_the_prose_says():
    assert Shown("parameters", preset="pythia-70m").column("model_shares", "share")[2] > 0.5
