"""The figures that the docs name, and how a teacher gets them."""

import re
from pathlib import Path

from tests.helpers import ROOT

_TABLE = re.findall(r"^\| `(\w+)` \| (.*) \|$", (ROOT / "docs/figures.md").read_text("utf-8"), re.M)
FIGURES = {view: re.findall(r"`(.+?)`", names) for view, names in _TABLE if view != "view"}

_TRAVEL = """query => {
    history.pushState({}, "", query);
    dispatchEvent(new PopStateEvent("popstate"));
}"""


def travel(learner, query):
    """Opens an address as Back and Forward do, which is much quicker than loading it."""
    learner.frame.evaluate(_TRAVEL, query)
    learner.settle()


def open_share(learner):
    if not learner.frame.locator(".share").is_visible():
        learner.click("button", "Share")


def save(learner, name):
    """The SVG file's text."""
    open_share(learner)
    learner.frame.select_option("#share-figure", name)
    with learner.frame.expect_download() as download:
        learner.role("button", "Save as SVG").press("Enter")
    return Path(download.value.path()).read_text(encoding="utf-8")
