"""The live page answers from stored frames where it can."""

from numpy.testing import assert_array_equal

from tests.driver import Learner
from tests.helpers import Shown


def test_a_click_asks_python_only_for_what_is_not_stored(new_page, live):
    page, sent = new_page(), []
    page.on("websocket", lambda socket: socket.on("framesent", lambda text: sent.append(str(text))))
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
