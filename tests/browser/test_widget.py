"""The widget in a Panel app: Python moves the page, and the page moves Python."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from ffn_widget import FeedForward, widget
from tests.driver import READY
from tests.helpers import ROOT
from tests.servers import panel_serve

OWN = """
import numpy as np
from ffn_widget import FeedForward

def train(event):
    for step in range(1, 31):
        w.ffn = FeedForward([[1, -1], [0, 0]], None, step * np.ones((2, 2)), None, "relu")

button = pn.widgets.Button(name="Train", on_click=train)
pn.Column(button, w).servable()
"""


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    """The app of docs/python.md, with the same widget once more, and a button."""
    page = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    code = next(b for b in re.findall(r"```python\n(.*?)```", page, re.DOTALL) if "servable" in b)
    assert len(code.strip().splitlines()) <= 10
    script = tmp_path_factory.mktemp("app") / "app.py"
    script.write_text(code + OWN)
    with panel_serve(script) as server:
        yield server.url


@pytest.fixture
def page(app, new_page):
    page = new_page(height=1500)
    page.goto(app)
    expect(page.locator(f"{READY}:not(.frozen)")).to_have_count(2, timeout=60_000)
    return page


def test_a_slider_drives_the_widget_and_a_click_updates_a_bound_pane(page):
    first, second = page.locator(".lesson").all()
    page.locator(".noUi-handle").press("ArrowRight")
    for each in (first, second):
        expect(each.get_by_text("24 hidden units")).to_be_visible()
    pane = page.locator(".bk-panel-models-markup-HTML pre, pre").first
    before = pane.inner_text()
    first.get_by_role("radio", name="ReLU").check()
    expect(pane).not_to_have_text(before)
    expect(second.get_by_role("radio", name="ReLU")).to_be_checked()
    page.locator(".noUi-handle").press("ArrowRight")
    expect(second.get_by_text("32 hidden units")).to_be_visible()
    expect(second.locator(".verdict")).to_contain_text("With ReLU")


def test_a_loop_that_assigns_networks_ends_on_the_last(page):
    page.get_by_role("button", name="Train").click()
    first = page.locator(".lesson").first
    expect(first.get_by_text("2 hidden units")).to_be_visible()
    expect(first.get_by_role("slider", name="Expansion factor")).to_have_count(0)
    last = 30 * abs(widget(ffn=FeedForward(np.eye(2), None, np.eye(2), None)).input[0])
    expect(first.locator(".verdict")).to_contain_text(f"differ by up to {last:.2g}.")
    first.get_by_role("radio", name="none").check()
    expect(first.locator(".verdict")).to_contain_text("Same output")
    expect(page.locator("pre").first).to_contain_text("[0. 0.]")
