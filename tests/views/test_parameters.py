import base64
import json
import re

import pytest

from ffn_widget.views.parameters.frame import PRESETS
from tests.claims.parameters import check
from tests.claims.sentences import sentences
from tests.helpers import Shown, cases

CASES = {case["name"]: case for case in cases("parameters")}


def assert_shows(shown, case):
    assert f"{case['ffn']:,} of {case['total']:,}" in shown.text("verdict")
    used = sum(shown.column("model_shares", "used"))
    assert used == pytest.approx(case["active"] / case["total"], abs=1e-3)
    check(shown)


@pytest.mark.parametrize("preset", [key for key in PRESETS if key != "transformer"])
def test_a_preset_shows_transformers_counts(preset):
    assert_shows(Shown("parameters", preset=preset), CASES[PRESETS[preset]["name"]])


@pytest.mark.parametrize("name", CASES)
def test_an_uploaded_config_and_its_link_show_transformers_counts(name):
    saved = json.dumps(CASES[name]["config"]).encode("utf-16")
    shown = Shown("parameters", config="data:;base64," + base64.b64encode(saved).decode())
    assert_shows(shown, CASES[name])
    assert Shown("parameters", config=shown.values["config"]).pieces == shown.pieces


def test_qwen3_30b_a3b_shows_where_30_and_3_come_from():
    shown = Shown("parameters", config=json.dumps(CASES["Qwen3 30B-A3B"]["config"]))
    assert "holds 30.5 billion, and one token uses 3.35 billion" in shown.text("verdict")
    assert "48 × 128 of them: 28,991,029,248 48 × 8 of them: 1,811,939,328" in shown.text("held")


def test_the_page_says_when_it_counts_a_text_model_alone():
    shown = Shown("parameters", preset="gemma3-4b")
    assert "Only the text model" in shown.text("verdict")
    assert shown.text("model-title").startswith("The text model")
    assert "text model" not in Shown("parameters", preset="gemma2-2b").text("verdict")


def test_where_blocks_differ_the_commonest_is_drawn():
    shown = Shown("parameters", preset="deepseek-v3")
    assert "58 of 61" in shown.text("block-title")
    assert "3 blocks there is one FFN, 7,168 → 18,432 → 7,168" in shown.text("shape")


def test_a_link_in_the_prose_undoes_earlier_switches_and_text():
    links = re.findall(r'href="\?([^"]*)', Shown("parameters").reply["shell"]["html"])
    assert len(links) > 5 and all(link.startswith("view=") for link in links)


@pytest.mark.parametrize(("tying", "total"), [("tied", "124,412,160"), ("untied", "163,009,536")])
def test_the_switches_give_the_counts_of_raschkas_book(tying, total):
    assert total in Shown("parameters", biases="no_qkv", tying=tying).text("model-title")


def test_a_classic_block_is_two_thirds_ffn():
    shown = Shown("parameters", preset="transformer", biases="off")
    assert shown.column("block_shares", "share")[0] == pytest.approx(2 / 3, abs=1e-3)


def test_pythias_embeddings_outweigh_everything_as_the_prose_says():
    assert Shown("parameters", preset="pythia-70m").column("model_shares", "share")[2] > 0.5


def test_a_lone_block_says_nothing_of_a_vocabulary():
    assert Shown("parameters", preset="transformer").says() == {"share", "largest-ffn"}


def test_a_thousand_billion_is_a_trillion():
    kimi = {"n_routed_experts": 384, "num_attention_heads": 64, "num_key_value_heads": 64}
    config = PRESETS["deepseek-v3"]["config"] | kimi | {"first_k_dense_replace": 1}
    said = sentences(Shown("parameters", config=json.dumps(config)))
    assert said["active"]["total"] == "1.03 trillion"


def test_gpt_oss_120b_also_gets_its_makers_count():
    config = PRESETS["gpt-oss-20b"]["config"] | {"num_hidden_layers": 36, "num_local_experts": 128}
    said = sentences(Shown("parameters", config=json.dumps(config)))
    assert said["active"]["active"] == "5.71 billion"
    assert said["makers"]["less_embedding"] == "5.13 billion"
