"""The model view, as a learner uses it."""

import os
import re

import pytest
from playwright.sync_api import expect

from tests.helpers import TINY, command
from tests.models.mock_hub import mock_hub
from tests.servers import widget_serve

PHONE = {"width": 375, "height": 667}


def slot(learner, name):
    return learner.frame.locator(f'.view:not([hidden]) [data-slot="{name}"]')


@pytest.fixture(scope="module")
def operated(tmp_path_factory):
    """A server that runs one model from a folder, and offers another from a Hub."""
    with mock_hub(TINY / "gpt2") as hub:
        home = tmp_path_factory.mktemp("home")
        caches = {"HF_HOME": home, "HF_HUB_CACHE": home / "hub", "HF_ASSETS_CACHE": home / "assets"}
        env = os.environ | {n: str(path) for n, path in caches.items()} | {"HF_ENDPOINT": hub.url}
        with widget_serve("--model", TINY / "llama", "--model", "class/tiny", env=env) as server:
            server.hub = hub
            yield server


@pytest.mark.journey
def test_on_a_phone_silencing_shows_its_effect_and_its_verdict(visit, url):
    learner = visit(f"{url}?view=model", **PHONE)
    expect(slot(learner, "promoted").first).to_be_in_viewport(ratio=0.99)
    learner.choose("5")
    expect(slot(learner, "before")).to_contain_text("basketball")
    expect(slot(learner, "after")).not_to_contain_text("basketball")
    assert "not specific" in learner.slot("verdict") and "Tiger Woods" in learner.slot("controls")
    assert learner.frame.evaluate("scrollY") == 0
    for name in ("controls", "verdict"):
        expect(slot(learner, name)).to_be_in_viewport(ratio=0.99)
    learner.click("link", "a tidy unit")
    expect(slot(learner, "promoted").first).to_contain_text("London")
    expect(slot(learner, "promoted").first).to_be_in_viewport()


@pytest.mark.journey
def test_an_ffns_share_leads_to_its_units_and_back(visit, url):
    learner = visit(f"{url}?view=prediction&example=1")
    learner.click("link", "1.65")
    assert "a drink to" in learner.slot("verdict")
    expect(slot(learner, "memory-title").first).to_contain_text("Block 10")
    expect(slot(learner, "memory-title").first).to_be_in_viewport()
    learner.frame.go_back()
    expect(learner.frame.get_by_text("Attention does more")).to_be_visible()


def test_a_learner_takes_one_recorded_name_as_another(visit, tmp_path):
    file = tmp_path / "a.html"
    assert command("export", file, "--view", "rewrite").returncode == 0
    learner = visit(
        f"{file.as_uri()}?view=rewrite&subject=Wayne+Gretzky&like=Roger+Federer", **PHONE
    )
    expect(slot(learner, "verdict")).to_contain_text(re.compile("hockey.*→.*tennis", re.DOTALL))
    learner.role("combobox", "Example").select_option("Elon Musk")
    learner.role("combobox", "Take it as").select_option("Jeff Bezos")
    expect(slot(learner, "verdict")).to_contain_text(
        re.compile("SpaceX.*→.*Amazon.*Kimbal", re.DOTALL)
    )
    expect(slot(learner, "verdict")).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize("width", [1280, 375])
def test_the_names_and_prompt_of_each_example_rewrite_are_shown_whole(visit, live, width):
    learner = visit(f"{live}?view=rewrite", width=width)
    for example, subject in enumerate(["Steve Jobs", "The currency of Italy", "Michael Jordan"]):
        learner.role("combobox", "Start from").select_option(index=example)
        expect(slot(learner, "subject")).to_have_text(subject)
        for name in ("subject", "like", "prompt"):
            assert slot(learner, name).evaluate("box => box.scrollWidth - box.clientWidth") == 0
    expect(learner.role("combobox", "Start from")).to_contain_text("The currency of Italy → Japan")


def test_presenting_shows_the_unit_that_a_link_is_about(visit, url):
    learner = visit(f"{url}?view=model&example=1&block=9&unit=2649&present=1")
    expect(slot(learner, "promoted").first).to_contain_text("London")
    for name in ("contexts", "promoted"):
        expect(slot(learner, name).first).to_be_in_viewport(ratio=0.99)


def test_pointing_at_the_strongest_unit_names_it(visit, url):
    learner = visit(f"{url}?view=model")
    learner.frame.get_by_text("All the units of the block").click()
    plot = learner.frame.locator('[data-plot="units_plot"]')
    plot.scroll_into_view_if_needed()
    box, (line, column) = plot.bounding_box(), divmod(840, 96)  # 96 × 32 cells, and a margin of one
    plot.hover(
        position={"x": box["width"] * (column + 1.5) / 98, "y": box["height"] * (line + 1.5) / 34}
    )
    assert "unit 840 at 3.2" in learner.slot("units")
    expect(learner.frame.locator(".bk-tooltip-content")).to_have_text("Unit 840: 3.2")


@pytest.mark.journey
def test_a_learner_runs_a_long_prompt_and_adds_a_control(visit, operated):
    learner, prompt = visit(f"{operated.url}?view=model&model=llama", **PHONE), "A big cat " * 8
    learner.type("Your own prompt", prompt)
    assert "ends in a space" in learner.slot("warnings")
    expect(slot(learner, "contexts").first.locator("li")).to_have_count(4, timeout=60_000)
    chips = learner.frame.locator('[data-setting="position"]')
    chips.scroll_into_view_if_needed()
    expect(chips.locator("label:has(:checked)")).to_be_in_viewport(ratio=0.9)

    learner.frame.get_by_text("Add your own controls").click()
    learner.role("textbox", "Other facts in similar words").fill("A big dog\nA big cow")
    learner.click("button", "Run other facts in similar words")
    assert "A big dog" in learner.slot("controls") and "A big cow" in learner.slot("controls")

    learner.type("Your own prompt", "A big dog")
    assert learner.slot("controls").count("A big dog") == learner.slot("controls").count("cow") == 1
    learner.type("Your own prompt", prompt := "Every step")
    assert "cow" not in learner.slot("controls")
    expect(learner.frame.get_by_text("Not in use now.")).to_be_visible()

    learner.role("combobox", "Model").select_option(label="GPT-2")
    expect(learner.frame.locator("[data-setting=prompt] .message")).to_contain_text(
        "does not run GPT-2"
    )
    expect(learner.role("textbox", "Your own prompt")).to_have_value(prompt)


def test_a_hub_that_refuses_is_named_and_a_link_waits_for_the_download(visit, operated):
    link = f"{operated.url}?view=model&model=tiny&prompt=A+rather+long+prompt&position=7"
    operated.hub.failures["*"] = (403, None)
    learner = visit(link)
    expect(learner.frame.get_by_text("The Hub refused access")).to_be_visible()
    learner.choose("5")
    assert "goes from" in learner.slot("verdict")

    operated.hub.failures.clear()
    learner = visit(link)
    expect(learner.frame.get_by_text("cannot be")).to_have_count(0)
    learner.click("button", "Download 1 MB")
    expect(learner.frame.locator('[data-setting="position"] :checked')).to_have_value("7")
    assert learner.slot("source") == "tiny, run live"
