"""An <ffn-widget> on someone's page, used as a reader uses it."""

import re

import numpy as np

from tests.driver import READY
from tests.helpers import ROOT

_COLUMN = """(host, source) => {
    const within = host.shadowRoot.querySelector("[data-plot] > *");
    const plot = host.constructor.Bokeh.index.roots.find((view) => view.el === within);
    return Array.from(plot.model.document.get_model_by_name(source).data.value);
}"""


def recipe(language, containing=""):
    """The first block of code in docs/embedding.md that is in this language and has this text."""
    page = (ROOT / "docs/embedding.md").read_text(encoding="utf-8")
    blocks = re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)
    return next(block for block in blocks if containing in block)


class Element:
    def __init__(self, page, number=0):
        self.page, self.host = page, page.locator("ffn-widget").nth(number)
        self.host.scroll_into_view_if_needed()
        self.settle()

    def settle(self):
        self.host.locator(f".room:not([aria-busy]) {READY}").wait_for(timeout=60_000)

    def choose(self, *names):
        for name in names:
            self.host.get_by_role("radio", name=name, exact=True).check()
            self.settle()

    def set(self, **attributes):
        self.host.evaluate(
            "(e, all) => all.forEach((a) => e.setAttribute(...a))", [*map(list, attributes.items())]
        )
        self.settle()

    def column(self, source):
        return np.array(self.host.evaluate(_COLUMN, source))

    def style(self, name):
        return self.host.locator(".lesson").evaluate("(e, n) => getComputedStyle(e)[n]", name)

    def see_the_collapse(self):
        for activation, is_same in (("none", True), ("GELU", False)):
            self.choose(activation, "2 layers")
            two = self.column("output")
            self.choose("1 layer")
            assert np.allclose(self.column("output"), two, atol=1e-9) == is_same
