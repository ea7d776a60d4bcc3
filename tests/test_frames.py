"""What holds for every view's frames: their names exist, and their sentences and pictures agree."""

import html
import json
import re
from functools import cache
from importlib import import_module
from importlib.util import find_spec

import numpy as np
import pytest
from bokeh.models import ColumnDataSource, GlyphRenderer, HoverTool, Range1d

from ffn_widget.lesson.answers import Lesson
from ffn_widget.views import VIEWS, Course
from tests.helpers import Shown
from tests.states import enumerable
from tests.walks import essence, walk

LESSON = Lesson(Course(models=[]))
ENDLESS = {"chosen", "curves", "close_up"}  # A function's graph goes on past any window.
COORDINATES = {"x": "x", "xs": "x", "right": "x", "y": "y", "ys": "y", "top": "y"}


@cache
def plots(view):
    module = f"ffn_widget.views.{view}.plots"
    return import_module(module).build() if find_spec(module) else []


def field_of(spec):
    return spec if isinstance(spec, str) else getattr(spec, "field", None)


def is_framed(name):
    """Whether frames fill this model. The script fills those that draw a picture."""
    return name and not name.startswith("drawn_")


def misnamed(view, shown):
    """Names on one side, a frame or its plots and layout, that the other side does not have."""
    models = {m.name: m for plot in plots(view) for m in plot.references() if is_framed(m.name)}
    captions = " ".join(text for slot, text in shown.pieces.items() if slot.startswith("html"))
    layout = shown.reply["shell"]["html"]
    declared = {f"html {slot}" for slot in re.findall(r'data-slot="([^"]+)"', layout)}
    for name, model in models.items():
        if isinstance(model, ColumnDataSource):
            declared |= {f"data {name} {column}" for column in model.data}
    for source, columns in re.findall(r"data-table=\"(\w+)\"\s+data-columns='([^']*)'", layout):
        declared |= {
            f"data {source} {c}" for c, _ in json.loads(html.unescape(columns)) or [("image", "")]
        }
    for plot in plots(view):
        for renderer in plot.select(GlyphRenderer):
            if is_framed(source := renderer.data_source.name):
                used = [field_of(getattr(renderer.glyph, key, None)) for key in COORDINATES]
                declared |= {f"data {source} {column}" for column in used if column}
        for tool in plot.select(HoverTool):
            source = tool.renderers[0].data_source.name
            declared |= {f"data {source} {c}" for c in re.findall(r"@(\w+)", tool.tooltips)}
    read = re.findall(r'data-value="(\w+ \w+)"', layout + captions)
    read += [f"{name} value" for name in re.findall(r'data-bars="(\w+)"', layout + captions)]
    read += [f"{name} weights" for name in re.findall(r'data-wires="(\w+)"', layout + captions)]
    declared |= {f"data {each}" for each in read}
    faults = declared ^ {slot for slot in shown.pieces if slot.startswith(("html", "data"))}
    for slot, values in shown.pieces.items():
        kind, name = slot.split()[:2]
        if kind == "props" and not (name in models and {*values} <= {*models[name].properties()}):
            faults.add(slot)
    drawn = set(re.findall(r'data-plot="(\w+)"', layout))
    controls = set(re.findall(r'data-setting="(\w+)"', layout + captions))
    return faults | (drawn ^ {plot.name for plot in plots(view)}) | (controls - shown.values.keys())


@pytest.mark.parametrize("view", VIEWS)
def test_a_frame_and_its_plots_and_layout_use_the_same_names(view):
    assert misnamed(view, Shown(view, LESSON)) == set()


@pytest.mark.parametrize(
    "slot", ["data outptu value", "data output vlaue", "html verdcit", "props x"]
)
def test_a_misspelt_name_would_be_caught(slot):
    shown = Shown("collapse")
    shown.pieces[slot] = ""
    assert misnamed("collapse", shown) == {slot}


@cache
def reaches(plot):
    return list(plot.select(name="reach"))


@cache
def bounded(plot):
    """Each renderer's source, with those of its coordinates that lie on an axis with ends."""
    found = []
    for renderer in plot.renderers:
        source, coordinates = renderer.data_source.name, []
        for key, axis in COORDINATES.items():
            column = field_of(getattr(renderer.glyph, key, None))
            extent = getattr(plot, f"{axis}_range")
            if column and isinstance(extent, Range1d):
                ends = {"start": extent.start, "end": extent.end}
                coordinates.append((key, column, f"props {extent.name}", ends))
        if is_framed(source) and source not in ENDLESS:
            found.append((source, coordinates))
    return found


def points_outside(plot, shown):
    count = 0
    for reach in reaches(plot):  # A picture's bars must end within their columns.
        for source in reach.data:
            count += (np.abs(shown.column(source)) > 1.01 * shown.column("reach", source)[0]).sum()
    for source, coordinates in bounded(plot):
        outside = set()
        for key, column, slot, fixed_ends in coordinates:
            low, high = sorted(shown.pieces.get(slot, fixed_ends).values())
            values = enumerate(shown.column(source, column))
            if key in ("xs", "ys"):
                outside |= {i for i, line in values if min(line) < low or max(line) > high}
            else:
                outside |= {i for i, value in values if not low <= value <= high}
        count += len(outside)
    return count


def run_together(markup):
    """Where a sentence begins with no space after the last, or a word follows a number."""
    markup = re.sub(r"<(pre|code|bdi|math|svg)\b.*?</\1>", "□", markup, flags=re.DOTALL)
    text = re.sub(r"<[^>]*>", " ", re.sub(r"</?(a|b|i|em|strong|mark)\b[^>]*>", "", markup))
    joint = re.compile(r"[\w%)][.,:;!?][A-Z][a-z]|\d[.,]?[a-z]{3}")
    return [word for word in dict.fromkeys(html.unescape(text).split()) if joint.search(word)]


def test_words_that_run_together_would_be_caught():
    assert run_together("<p>near <b>0.53.</b>With no</p><p>Or 5steps.</p>") == [
        "0.53.With",
        "5steps.",
    ]


@pytest.mark.parametrize("view", VIEWS)
def test_no_words_run_together_in_a_views_layout_and_prose(view):
    assert run_together(Shown(view, LESSON).reply["shell"]["html"] + LESSON.body()) == []


@pytest.mark.parametrize("view", VIEWS)
def test_after_a_sequence_of_changes_the_claims_hold_on_what_is_then_on_screen(view):
    check, shown = import_module(f"tests.claims.{view}").check, Shown(view, LESSON)
    for _, reply in walk(LESSON, view, {}, steps=4 if view == "training" else 20):
        shown.values = reply["values"]
        shown.pieces |= essence(reply)["pieces"]
        assert shown.pieces == Shown(view, LESSON, **shown.values).pieces
        check(shown)


@pytest.mark.exhaustive
@pytest.mark.parametrize("view", VIEWS)
def test_in_every_state_the_claims_hold_and_each_point_is_in_sight_or_counted(view):
    check, states = import_module(f"tests.claims.{view}").check, 0

    def claims_or_draws(slots):
        return view == "quiz" or any(
            re.match(r"data|html (verdict|output)", slot) for slot in slots
        )

    for state in enumerable(LESSON.view(view), claims_or_draws):
        shown, states = Shown(view, LESSON, **state), states + 1
        captions = " ".join(text for slot, text in shown.pieces.items() if slot.startswith("html"))
        counted = dict(re.findall(r'data-outside="(\w+)">(\d+)', captions))
        try:
            assert not shown.errors
            check(shown)
            assert run_together(captions) == []
            for plot in plots(view):
                assert points_outside(plot, shown) == int(counted.get(plot.name, 0)), plot.name
        except AssertionError as error:
            raise AssertionError(f"In the state {state}") from error
    assert states > 10


@pytest.mark.parametrize(
    ("view", "source", "plot"),
    [("collapse", "output", "network_plot"), ("gating", "scaled", "scaled_plot")],
)
def test_a_point_off_its_plot_would_be_caught(view, source, plot):
    shown = Shown(view)
    shown.column(source)[0] = np.inf
    assert [each.name for each in plots(view) if points_outside(each, shown)] == [plot]
