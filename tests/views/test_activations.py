"""The view's own question works from any earlier state."""

import re

from ffn_widget.lesson.answers import Request
from ffn_widget.ui.link import Link
from tests.helpers import LESSON, Shown


def test_collapses_choice_of_no_activation_does_not_carry_over():
    reply = LESSON.answer(Request("activations", {}, {"shared.activation": "none"}))
    assert reply["values"]["activation"] == "gelu"


def test_the_links_that_lower_the_bias_show_gelu():
    links = re.findall(r'href="(\?[^"]*shift[^"]*)"', Shown("activations").reply["shell"]["html"])
    assert len(links) == 2
    for link in links:
        request = Request("activations", Link.parse(link).settings, {"activation": "none"})
        assert LESSON.answer(request)["values"]["activation"] == "gelu"
