"""The live page answers from stored frames where it can, and the browser keeps them."""

import re

import pytest
from numpy.testing import assert_array_equal

from tests.driver import Learner
from tests.helpers import Shown

BLOCKS = re.compile(r'index\\":\\"\w+\\",\\"blocks')  # in JSON, within JSON


@pytest.fixture
def listened(new_page):
    """A page, with all that it sends and receives by its socket."""
    page, sent, received = new_page(), [], []

    def listen(socket):
        socket.on("framesent", lambda text: sent.append(str(text)))
        socket.on("framereceived", lambda text: received.append(str(text)))

    page.on("websocket", listen)
    return page, sent, received


def test_a_click_asks_python_only_for_what_is_not_stored(listened, live):
    page, sent, received = listened
    page.goto(live)
    learner = Learner(page)
    page.wait_for_selector("[data-prepared]", timeout=120_000)
    sent.clear()
    learner.choose("ReLU", "1 layer")
    assert sent == []
    state = {"activation": "relu", "layers": 1}
    assert_array_equal(learner.column("output"), Shown("collapse", **state).column("output"))

    learner.type("Seed", "3")
    learner.choose("2 layers")
    assert sum("layers" in text for text in sent) == 2
    expected = Shown("collapse", activation="relu", seed=3).column("output")
    assert_array_equal(learner.column("output"), expected)

    assert any(BLOCKS.search(text) for text in received)
    received.clear()
    page.reload()
    page.wait_for_selector("[data-prepared]")
    assert not any(BLOCKS.search(text) for text in received)
