"""The main walk, in Firefox."""

import numpy as np
import pytest

from ffn_widget.views import VIEWS
from tests.firefox import firefox
from tests.servers import static_site

PAINTED = """() => all(".view:not([hidden]) .stage [data-plot]").every((box) =>
    !box.checkVisibility() || all("canvas", box).some((c) => c.width && c.getContext("2d")
        .getImageData(0, 0, c.width, c.height).data.some((byte) => byte)))"""


@pytest.fixture(scope="module")
def fox():
    with firefox() as opened:
        yield opened


def see_the_collapse(fox):
    for activation, same in (("none", True), ("GELU", False)):
        fox.choose(activation, "2 layers")
        two = fox.column("output")
        fox.choose("1 layer")
        assert np.allclose(fox.column("output"), two, rtol=0, atol=1e-9) == same
    fox.wait_for(PAINTED)


def test_the_collapse_and_then_every_view(fox, url):
    fox.goto(url)
    see_the_collapse(fox)
    for view, title in VIEWS.items():
        fox.evaluate("() => all('.menu > summary')[0].click()")
        fox.click(".menu a b", title)
        fox.find(f'.lesson[data-open="{view}"]')
        fox.wait_for(PAINTED)
        assert fox.evaluate("() => all('[data-notice]')[0].hidden")


def test_a_frame_that_loads_hidden_draws_when_it_is_shown(fox, export_file):
    frame = '<iframe src="ffn.html?embed=1" width="700" height="500"></iframe>'
    export_file.with_name("slides.html").write_text(f"<!DOCTYPE html><div hidden>{frame}</div>")
    with static_site(export_file.parent) as site:
        fox.goto(f"{site}/slides.html")
        fox.wait_for("() => all('iframe')[0].contentDocument.querySelector('.verdict p')")
        fox.evaluate("() => all('div')[0].removeAttribute('hidden')")
        fox.enter_frame()
        see_the_collapse(fox)
        fox.leave_frame()
