"""GPT-2 and SmolLM2 themselves, with only what a user's install has to run them."""

import json
import os
import subprocess
import sys
from functools import cache
from importlib.util import find_spec

import numpy as np
import pytest
from playwright.sync_api import expect

from ffn_widget import Edit, load_model
from ffn_widget.common.errors import InputError
from tests.helpers import cases, command
from tests.servers import widget_serve

loaded = cache(load_model)
SHARES = cases("contributions-and-rewrites")


def test_this_environment_has_no_pytorch():
    assert not find_spec("torch") and not find_spec("transformers")


@pytest.mark.parametrize(
    "case", cases("models"), ids=lambda c: f"{c['model']} {c['block']} {c['edit']}"
)
def test_a_run_matches_transformers(case):
    run = loaded(case["model"]).run(case["text"], {case["block"]: Edit(**case["edit"])})
    trace = run.blocks[case["block"]]
    assert run.token_ids == case["token_ids"]
    assert trace.x[-1, :8] == pytest.approx(case["x_head"], rel=2e-3, abs=2e-3)
    assert trace.output[-1, :8] == pytest.approx(case["output_head"], rel=2e-3, abs=2e-3)
    assert trace.hidden[-1, case["top_units"]] == pytest.approx(
        case["top_hidden"], rel=2e-3, abs=2e-3
    )
    assert np.argsort(-run.probabilities)[:5].tolist() == case["next_ids"]
    assert run.probabilities[case["next_ids"]] == pytest.approx(
        case["next_probabilities"], abs=1e-4
    )


@pytest.mark.parametrize("case", SHARES["contributions"], ids=lambda case: case["word"])
def test_contributions_match_transformers(case):
    parts = loaded(case["model"]).run(case["text"]).contributions(case["token_id"])
    for name in ("attention", "ffn", "rest"):
        assert getattr(parts, name) == pytest.approx(case[name], abs=5e-3)


@pytest.mark.parametrize("case", SHARES["rewrites"], ids=lambda case: case["model"])
def test_a_rewrite_matches_transformers(case):
    model, block = loaded(case["model"]), case["block"]
    edit = model.rewrite(case["subject"], like=case["like"], block=block, whiten=case["whiten"])
    for each in case["tries"]:
        for when, edits in {"after": {block: edit}, "before": None}.items():
            chance = model.run(each["text"], edits).probabilities[each["token_id"]]
            assert chance == pytest.approx(each[when], abs=2e-3)


def test_an_unknown_id_is_named():
    with pytest.raises(InputError, match="gpt2-that-is-not-there"):
        load_model("openai-community/gpt2-that-is-not-there")


def test_a_first_download_that_is_damaged_is_fetched_again(tmp_path):
    code = "import ffn_widget; ffn_widget.load_model('distilbert/distilgpt2').run('Hello')"

    def load():
        empty = os.environ | {"HF_HUB_CACHE": str(tmp_path)}
        return subprocess.run(
            [sys.executable, "-c", code], env=empty, capture_output=True, text=True
        )

    assert load().returncode == 0
    os.truncate(next(tmp_path.rglob("model.safetensors")), 1_000_000)
    assert "truncated" in load().stderr.splitlines()[-1]
    assert load().returncode == 0


def test_params_takes_a_hub_id():
    assert (
        json.loads(command("params", "openai-community/gpt2", "--json").stdout)["total"]
        == 124_439_808
    )


def test_a_typed_prompt_offers_the_download_and_silencing_takes_basketball_away(visit, tmp_path):
    with widget_serve(env=os.environ | {"HF_HUB_CACHE": str(tmp_path)}) as server:
        learner = visit(f"{server.url}?view=model")
        learner.type("Your own prompt", "LeBron James plays the sport of")
        assert not list(tmp_path.rglob("*.safetensors"))
        learner.role("button", "Download 549 MB").click()
        expect(learner.frame.get_by_role("progressbar")).to_be_visible()
        learner.settle(timeout=900_000)
        assert learner.slot("source") == "GPT-2, run live"
        assert "predicts “basketball”" in learner.slot("verdict")
        learner.choose("10")
        expect(learner.frame.locator('[data-slot="after"]')).not_to_contain_text("basketball")
        learner.type("Your own prompt", "The café 🙂")
        assert "Ġ" not in learner.frame.locator('[data-setting="position"]').text_content()
