import json

from numpy.testing import assert_allclose

from tests.helpers import cases

QWEN = next(case for case in cases("parameters") if case["name"] == "Qwen3 30B-A3B")


def test_a_pasted_config_shows_held_and_used_until_a_link_replaces_it(visit, live):
    learner = visit(f"{live}?view=parameters&biases=off&tying=tied")
    learner.click("link", "163,009,536")
    learner.click("link", "GPT-2")
    assert "124,439,808" in learner.slot("verdict")
    printed = f"Qwen3MoeConfig {json.dumps(QWEN['config'], indent=2)}"
    learner.role("textbox", "Your own config.json").fill(printed)
    learner.click("button", "Count your own config.json")
    learner.unfold()
    assert f"{QWEN['active']:,}" in learner.slot("held")
    learner.click("link", "GPT-2")
    assert "124,439,808" in learner.slot("verdict")


def test_fewer_experts_than_run_leaves_the_plain_ffn(visit, url):
    learner = visit(f"{url}?view=experts&top=5")
    mixed = learner.column("output")
    learner.slide("Experts", 1)
    assert "plain FFN" in learner.slot("choice")
    one = learner.column("output")
    assert abs(one - mixed).max() > 0.05
    assert_allclose(one, visit(f"{url}?view=collapse").column("output"), atol=1e-9)


def test_a_link_and_fewer_experts_keep_what_they_do_not_name(visit, live):
    learner = visit(f"{live}?view=experts&top=3&token=3")
    learner.click("link", "four experts")
    assert learner.role("radio", "you").is_checked()
    assert learner.role("slider", "Run").input_value() == "3"
    for name, value in [("Experts", 8), ("Run", 8), ("Experts", 7)]:
        learner.slide(name, value)
    assert learner.role("slider", "Run").input_value() == "7"
