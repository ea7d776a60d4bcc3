"""A link in the feedback opens the lesson on the numbers of its question."""

import re
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from ffn_widget.teaching.homework import files
from ffn_widget.teaching.homework.assignment import Assignment
from tests.claims.hand import results
from tests.helpers import Shown
from tests.homework import reading

[BANK] = files(Path("week.xml"), Assignment(10, 3, "https://example.edu/app")).values()
OUTPUT, WEIGHTS, BIAS, GAP, GRADIENT, _ = reading.moodle(BANK).values()


def opened(item, **changes):
    shown = Shown(**dict(parse_qsl(urlsplit(item.working.links[0]).query)) | changes)
    assert shown.errors == {}
    return shown


def place(item):
    return int(bool(re.search("second entry|column 2", item.ask.text)))


def test_the_answer_is_the_output_on_screen():
    for item in OUTPUT + WEIGHTS + BIAS:
        assert opened(item).column("output")[place(item)] == item.answer


def test_the_gap_is_what_merging_the_layers_changes():
    for item in GAP:
        two, one = (opened(item, layers=n).column("output")[place(item)] for n in (2, 1))
        assert two - one == item.answer


def test_the_gradient_is_in_the_backward_pass():
    for item in GRADIENT:
        assert results(opened(item), "gradients")[f"∂L/∂x{place(item) + 1}"] == [item.answer]


def test_a_link_brings_the_part_that_it_is_about_into_sight():
    for group, anchor in (GAP, "verdict"), (BIAS, "merged"), (GRADIENT, "input-gradient"):
        assert urlsplit(group[0].working.links[0]).fragment == anchor
        shown = opened(group[0])
        html = [piece for slot, piece in shown.pieces.items() if slot.startswith("html ")]
        assert f'data-anchor="{anchor}"' in "".join([shown.reply["shell"]["html"], *html])
