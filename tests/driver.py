"""The lesson in a page or frame, used as a learner uses it."""

from urllib.parse import parse_qsl, urlsplit

import numpy as np

READY = ".lesson[data-open]:not(.asking)"
LATE_REPLIES = """
const { get, set } = Object.getOwnPropertyDescriptor(WebSocket.prototype, "onmessage");
Object.defineProperty(WebSocket.prototype, "onmessage", {
    get,
    set(listener) {
        set.call(this, (event) => setTimeout(() => listener(event), 200));
    },
});
"""
_COLUMN = """([source, column]) =>
    Array.from(Bokeh.documents[0].get_model_by_name(source).data[column])"""


class Learner:
    def __init__(self, frame):
        self.frame = frame
        self.settle()

    def settle(self, timeout=60_000):
        self.frame.wait_for_selector(READY, timeout=timeout)

    def role(self, role, name):
        """If it is folded away, its fold is opened first."""
        shown = self.frame.get_by_role(role, name=name, exact=True)
        if not shown.count():
            self.unfold(self.frame.get_by_role(role, name=name, exact=True, include_hidden=True))
        return shown

    def unfold(self, held=None, only=""):
        """Opens the open view's folds that hold something, or all of them."""
        folds = self.frame.locator(f".view:not([hidden]) details:not([open]){only}", has=held)
        folds.evaluate_all("folds => folds.forEach(fold => fold.open = true)")

    def choose(self, *names):
        for name in names:
            self.role("radio", name).check()
            self.settle()

    def click(self, role, name):
        self.role(role, name).first.click()
        self.settle()

    def go(self, view):
        """By the menu."""
        self.frame.locator(".menu > summary").click()
        self.frame.locator(f'.menu [data-view="{view}"]').click()
        self.settle()

    def go_on(self):
        """To the next view."""
        self.frame.locator(".onward a").click()
        self.settle()

    def slide(self, name, value):
        self.role("slider", name).fill(str(value))
        self.settle()

    def type(self, name, text):
        self.role("textbox", name).fill(text)
        self.role("textbox", name).press("Enter")
        self.settle()

    def address(self):
        """The page's own address, once it has caught up."""
        self.frame.wait_for_timeout(130)
        return self.frame.evaluate("location.href")

    def choices(self):
        """All that the address holds."""
        return dict(parse_qsl(urlsplit(self.address()).query))

    def back(self):
        self.frame.evaluate(
            "new Promise(go => { addEventListener('popstate', () => go()); history.back(); })"
        )
        self.settle()

    def wander(self, chance, steps, within=""):
        """A random walk through the open view's radios, sliders and menus."""
        view = self.frame.locator(f".view:not([hidden]) {within} [data-setting]")
        for _ in range(steps):
            inputs = view.locator("input:is([type=radio], [type=range], [type=checkbox]), select")
            target = inputs.filter(visible=True)
            target = target.nth(chance.randrange(target.count()))
            kind, low, high = target.evaluate("e => [e.type, +e.min, +e.max]")
            if kind == "range":
                target.fill(str(chance.randint(low, high)))
            elif kind == "select-one":
                count = target.locator("option:not([hidden])").count()
                target.select_option(index=chance.randrange(count))
            else:
                target.click()
            self.settle()

    def column(self, source, name="value"):
        return np.array(self.frame.evaluate(_COLUMN, [source, name]))

    def slot(self, name):
        return self.frame.locator(f'.view:not([hidden]) [data-slot="{name}"]').first.inner_text()

    def gap(self):
        """How far the plotted output moves between two layers and one."""
        self.choose("2 layers")
        two = self.column("output")
        assert len(two) == 8 and len(self.column("hidden")) > 0
        self.choose("1 layer")
        assert len(self.column("hidden")) == 0
        return np.abs(self.column("output") - two).max()

    def see_the_collapse(self):
        self.choose("none")
        assert self.gap() < 1e-9
        self.choose("GELU")
        assert self.gap() > 0.05


def framed(page, selector="iframe"):
    frame = page.locator(selector)
    frame.scroll_into_view_if_needed()
    return Learner(frame.element_handle().content_frame())
