"""The widget's parameters, without a browser."""

import gc
import os
import sys
import time
import weakref

import numpy as np
import panel as pn
import psutil
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from ffn_widget import FeedForward, GatedFeedForward, widget
from ffn_widget.views import VIEWS
from tests.helpers import LESSON, Shown, cases

CASE = next(c for c in cases("networks") if c["activation"] == "gelu" and not c.get("gated"))
OWN = FeedForward(*(CASE[name] for name in ("w1", "b1", "w2", "b2")), "gelu")


def events_of(w, *names):
    seen = []
    w.param.watch(lambda *events: seen.append({e.name for e in events}), list(names))
    return seen


def click(w, **changes):
    """What the page sends for a click."""
    w._handle_msg({"view": w._view_name, "changes": changes, "values": dict(w._values)})


@pytest.mark.parametrize("view", VIEWS)
def test_each_setting_is_a_described_parameter(view):
    w = widget(view)
    assert isinstance(w, pn.viewable.Viewable)
    for setting in LESSON.view(view).settings:
        parameter = w.param["units" if setting.name == "width" else setting.name]
        assert type(parameter) is type(setting.parameter)
        assert parameter.doc and parameter.label == setting.label, setting.name
        assert getattr(parameter, "bounds", None) == getattr(setting.parameter, "bounds", None)
    assert w.clone()._values == w._values


def test_the_rows_are_pytorchs_and_cannot_be_written():
    w = widget(ffn=OWN, rows=CASE["x"], token=1)
    for name, key in {"input": "x", "hidden": "hidden", "output": "output"}.items():
        assert_allclose(getattr(w, name), CASE[key][1], rtol=0, atol=1e-12)
    with pytest.raises(TypeError, match="read-only"):
        w.output = np.zeros(3)
    with pytest.raises(ValueError, match="read-only"):
        w.output[0] = 0


@pytest.mark.parametrize("view", ["collapse", "hand", "experts"])
def test_the_rows_are_those_on_screen(view):
    assert_allclose(widget(view).output, Shown(view).column("output"), atol=1e-6)


@pytest.mark.parametrize("change", [lambda w, **c: w.param.update(**c), click])
def test_watchers_fire_once_for_a_change_and_not_for_none(change):
    w = widget()
    seen, bound = events_of(w, "activation", "layers", "input", "output"), []
    pn.bind(bound.append, w.param.activation, watch=True)
    size = w.param.hidden.rx().size
    for _ in range(2):
        change(w, activation="ReLU", layers="1")
    assert seen == [{"activation", "layers", "output"}]
    assert (bound, w.layers, size.rx.value) == (["relu"], 1, 0)


@pytest.mark.parametrize(
    "bad",
    [
        {"activation": "banana"},
        {"activation": None},
        {"height": "tall"},
        {"expansion": 9},
        {"expansion": 2.5},
        {"token": 4},
        {"activaton": "none"},
        {"row": [1, 2]},
        {"ffn": "a"},
    ],
    ids=str,
)
def test_a_bad_value_raises_and_changes_nothing(bad):
    w = widget()
    before, seen = dict(w._values), events_of(w, "layers", "output", "margin")
    with pytest.raises(ValueError):
        w.param.update(margin=3, layers=1, **bad)
    with pytest.raises(ValueError):
        setattr(w, *next(iter(bad.items())))
    assert (w._values, w.layers, w.margin, seen) == (before, 2, 0, [])


def test_settings_are_checked_together_and_give_way_to_each_other():
    w = widget()
    w.param.update(token=5, sentence="a b c d e f")
    assert w.param.token.objects == list(range(6))
    w.row = np.arange(8) / 3
    assert_array_equal(w.input, np.arange(8) / 3)
    w.sentence = "one"
    assert (w.token, w.row) == (0, None)


def test_two_widgets_follow_one_control_also_after_a_click():
    slider, names = pn.widgets.IntSlider(start=1, end=8, value=2), pn.rx("ReLU")
    first = widget(expansion=slider, activation=names)
    second = widget("activations", activation=first.param.activation)
    second.expansion = slider.rx() + 1
    click(first, expansion="7")
    slider.value, names.rx.value = 3, "none"
    assert (first.hidden.size, second.hidden.size, second.activation) == (24, 32, "none")
    first.expansion = 5  # A plain value ends the link, as everywhere in Panel.
    slider.value = 1
    assert (first.expansion, second.expansion) == (5, 2)


def test_a_reference_may_be_spelt_as_a_value_may():
    name = pn.rx("ReLU")
    w = widget()
    seen = events_of(w, "activation")
    w.activation = pn.bind(str.upper, name)
    assert (w.activation, len(seen)) == ("relu", 1)
    with w.param.update(activation="gelu"):
        name.rx.value = "None"
        assert w.activation == "gelu"
    assert w.activation == "none"
    gc.collect()
    name.rx.value = "Relu"
    assert w.activation == "relu"


def doubling(size):
    return FeedForward(np.eye(size), np.zeros(size), 2 * np.eye(size), np.zeros(size), "relu")


def test_references_that_move_together_are_checked_together():
    size = pn.widgets.IntSlider(start=2, end=8, value=2)
    w = widget(ffn=pn.bind(doubling, size), rows=pn.bind(np.eye, size))
    seen = events_of(w, "output")
    for size.value in (3, 4):
        assert_array_equal(w.output, 2 * np.eye(size.value)[0])
    assert len(seen) == 2


def test_a_temporary_update_is_undone_in_one_step():
    w = widget(ffn=doubling(2), rows=np.eye(2))
    with w.param.update(ffn=doubling(3), rows=np.eye(3)):
        assert_array_equal(w.output, [2, 0, 0])
    assert_array_equal(w.output, [2, 0])


def test_a_temporary_network_gives_way_to_the_toy_block_again():
    w = widget(expansion=3, activation="none", token=2)
    before = dict(w._values), w.output
    with w.param.update(ffn=doubling(3), rows=np.eye(3)):
        assert w.output.size == 3
    assert w._values == before[0]
    assert_array_equal(w.output, before[1])


@pytest.mark.parametrize("toy", [{}, {"expansion": 3}], ids=str)
def test_a_temporary_toy_block_gives_way_to_the_network_again(toy):
    w = widget(ffn=doubling(2), rows=np.eye(2))
    with w.param.update(ffn=None, **toy):
        assert w.hidden.size == 8 * toy.get("expansion", 4)
    assert_array_equal(w.output, [2, 0])


def test_a_clone_is_a_widget_of_its_own():
    w = widget(ffn=OWN, rows=CASE["x"], activation="none", width=400, theme="dark")
    twin = w.clone(layers=1)
    assert (twin.ffn, twin.width, twin.theme, w.layers, twin.hidden.size) == (
        OWN,
        400,
        "dark",
        2,
        0,
    )
    assert_allclose(twin.output, w.output)
    assert widget().clone(theme="dark", width=300).sizing_mode is None


def test_width_is_the_trainings_as_an_argument_and_panels_as_a_parameter():
    w = widget("training", width=32)
    assert (w.units, w.width) == (32, None)


def test_an_update_can_be_undone_by_its_context():
    w = widget()
    with w.param.update(activation="none", margin=5):
        assert (w.activation, w.margin) == ("none", 5)
    assert (w.activation, w.margin) == ("gelu", 0)


def test_reset_goes_back_to_what_was_given_and_no_more():
    assert widget(layers=1)._start == {"layers": "1"}


def test_a_network_brings_its_activation_and_a_choice_outlives_new_weights():
    w = widget(ffn=FeedForward(OWN.w1, None, OWN.w2, None, "silu"))
    assert w.activation == "silu"
    w.activation = "none"
    w.ffn = FeedForward(OWN.w1, None, 2 * OWN.w2, None, "silu")
    assert w.activation == "none"
    assert_allclose(w.output, w.input @ OWN.w1 @ (2 * OWN.w2))
    with pytest.raises(ValueError, match="toy block"):
        w.expansion = 2


def test_weights_changed_in_place_are_drawn_when_assigned_again():
    ffn = FeedForward(OWN.w1, None, OWN.w2.copy(), None)
    w = widget(ffn=ffn)
    before = w.output
    ffn.w2[:] *= 2
    w.ffn = ffn
    assert_allclose(w.output, 2 * before)


def test_panels_scripts_are_loaded_once(monkeypatch):
    calls = []
    widget()
    monkeypatch.setattr(pn.extension, "__call__", lambda *_: calls.append(1))
    widget()
    assert calls == []
    pn.extension()
    assert calls == [1]


def test_slow_work_leaves_the_hosts_process_alone():
    def tuning():
        threads = psutil.Process().threads()
        return sys.getswitchinterval(), {os.getpriority(os.PRIO_PROCESS, t.id) for t in threads}

    w, before = widget("training", seed=4321, width=4), tuning()
    while "waiting" in w._answer({"view": "training", "values": w._values}):
        time.sleep(0.05)
    assert tuning() == before


@pytest.mark.parametrize("view", ["collapse", "activations", "gating"])
def test_a_replaced_network_is_freed_at_once(view):
    """Large arrays do not hurry the garbage collector, so a loop cannot wait for it."""
    ffn = GatedFeedForward(OWN.w1, OWN.w1, OWN.w2) if view == "gating" else OWN
    w, copies = widget(view, ffn=ffn), []
    w.get_root()
    gc.disable()
    try:
        for _ in range(3):
            copies.append(weakref.ref(w._lesson.course.network.ffn.w2))
            w.ffn = ffn
        assert [copy() is None for copy in copies] == [True] * 3
    finally:
        gc.enable()


def test_a_tensor_or_a_table_is_given_in_full_and_minus_zero_is_zero():
    class Table:
        def __array__(self, dtype=None, copy=None):
            return np.array([[1 / 3, 2], [3, 4]])

    assert widget("hand", w1=Table()).w1.tolist() == [[1 / 3, 2], [3, 4]]
    assert [widget("activations", shift=zero).shift for zero in ("-0", "−0.0", -0.0)] == [0] * 3
