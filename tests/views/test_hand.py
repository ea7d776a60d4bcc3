import gzip
import html
import re
import subprocess
import sys
from itertools import product
from urllib.parse import parse_qsl

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from ffn_widget.export.single_file import export_html
from ffn_widget.lesson.answers import Request
from ffn_widget.ui.link import Link
from ffn_widget.ui.spelling import as_text
from tests.claims.hand import check, check_line, lines, plain, results, rows_in
from tests.helpers import LESSON, Shown

OWN = {"w1": "1,2;3,-4", "w2": "2,0;1,1", "x": "1,1"}
ENTRIES = st.sampled_from([0.0, 1 / 3, 0.1, 0.0004, -1000.0, 999.9999]) | st.floats(-5, 5)


@st.composite
def networks(draw, entries=ENTRIES):
    units = draw(st.integers(1, 8))
    shapes = {"w1": (2, units), "b1": units, "w2": (units, 2), "b2": 2, "x": 2, "target": 2}
    sizes = {name: int(np.prod(shape)) for name, shape in shapes.items()}
    return {
        name: as_text(np.reshape(draw(st.lists(entries, min_size=n, max_size=n)), shapes[name]))
        for name, n in sizes.items()
    }


def hand(**settings):
    shown = Shown("hand", **settings)
    assert shown.errors == {}
    return shown


def pressed(shown, slot, label):
    found = re.search(f'aria-label="{label}" data-set="([^"]*)"', shown.pieces[f"html {slot}"])
    return found and hand(**shown.values | dict(parse_qsl(html.unescape(found[1]))))


def drawn(shown, slot, kind):
    """The lines of a plane's paths of this class, in the plane's own numbers."""
    markup = shown.pieces[f"html {slot}"]
    low, high = map(float, re.search(r'data-window="(\S+) (\S+)"', markup).groups())
    paths = "".join(re.findall(f'class="{kind}"[^>]* d="([^"]*)"', markup)).replace("Z", "")
    points = [np.array(line.split(), float).reshape(-1, 2) for line in paths.split("M")[1:]]
    return [low + (each * (1, -1) + (0, 600)) / 600 * (high - low) for each in points]


def test_xor_can_be_followed_line_by_line():
    assert lines(hand(preset="xor", point=3), "forward") == [
        "z1 = 1×1 + 1×1 + 0 = 2",
        "z2 = 1×1 + 1×1 + (−1) = 1",
        "y1 = 2×1 + 1×(−2) + 0 = 0",
        "y2 = 2×0 + 1×1 + 0 = 1",
    ]
    assert [hand(preset="xor", point=n).column("output")[0] for n in range(4)] == [0, 1, 1, 0]


def test_a_point_where_the_layers_differ_is_one_of_the_presets_own():
    assert "At x = (0, 0) they differ" in hand(preset="xor", point=3).text("verdict")


@pytest.mark.parametrize("x", [-3, -2, -0.5, 0, 1, 2, 3])
def test_the_presets_compute_what_they_say(x):
    assert hand(preset="abs", x=f"{x},2").column("output") == [x, abs(x)]
    assert hand(preset="bump", x=f"{x},2").column("output") == [x, max(0, 2 - abs(x))]


def test_the_dead_unit_gets_no_gradient_with_relu_but_some_with_gelu():
    for x in product((-3, 3), repeat=2):  # Its sum is linear, so it is largest in a corner.
        shown = hand(preset="dead", x=as_text(x), backward=1)
        assert shown.column("hidden", "pre")[2] < 0
        found = results(shown, "gradients")
        assert [found[name][2] for name in ("from x1", "from x2", "bias", "to y1", "to y2")] == [
            0
        ] * 5
        assert "Unit 3 is off: ReLU’s slope is 0" in plain(shown.pieces["html gradients"])
    assert "Unit 3 has no line in sight" in shown.text("planes")
    assert results(hand(preset="dead", activation="gelu", backward=1), "gradients")["bias"][2] != 0


def test_the_challenge_gives_the_error_and_the_best_of_one_layer():
    assert re.search(r"error = 1\..*layer is 0.25", hand(preset="challenge").text("verdict"))
    assert "reached 0.25" in hand(preset="challenge", w2="0,0;0,0", b2="1/2,0").text("verdict")
    assert re.search(
        r"error = 0\..*beats", hand(preset="challenge", activation="relu").text("verdict")
    )


@settings(max_examples=25)
@given(networks(st.floats(-2, 2)))
def test_without_an_activation_the_grid_is_straight_and_xor_is_out_of_reach(network):
    shown = hand(preset="challenge", **network)
    assert {len(line) for line in drawn(shown, "output-plane", "grid")} == {2}
    assert float(re.search(r"error . (\S+)\. ", shown.text("verdict"))[1]) >= 0.25


def test_ones_own_example_collapses_with_none_and_not_with_relu():
    straight, folded = hand(**OWN, activation="none"), hand(**OWN)
    assert straight.column("output") == hand(**OWN, layers=1).column("output") == [6, -2]
    assert "they collapse" in straight.text("verdict") and "straight" in straight.text("planes")
    assert folded.column("output") == [8, 0]
    assert "Different" in folded.text("verdict") and "folds" in folded.text("planes")
    assert results(folded, "merged")["x2 to y1"] == [2]


def test_agreement_at_one_x_is_not_called_a_collapse():
    verdict = hand(**OWN | {"x": "3,1"}).text("verdict")
    assert "not at every x" in verdict
    assert "Different" in hand(**OWN | {"x": as_text(rows_in(verdict)[-1])}).text("verdict")
    always_on = hand(**OWN, b1="50,50")
    assert "all over this grid" in always_on.text("verdict")
    assert "even with ReLU" in always_on.text("planes")


@settings(max_examples=40)
@given(networks(), st.sampled_from(["none", "relu", "gelu", "gelu_tanh"]), st.integers(1, 2))
def test_what_is_printed_adds_up_and_what_is_drawn_is_in_sight(network, activation, layers):
    shown = hand(**network, activation=activation, layers=layers, backward=1)
    check(shown)
    assert all(map(check_line, lines(shown, "loss")))
    assert sum(map(check_line, lines(shown, "gradients"))) >= 6
    for side in ("input", "output"):
        markup = shown.pieces[f"html {side}-plane"] + shown.pieces[f"html {side}-marks"]
        places = re.findall(r'(?:"(?:grid|crease)" d="|translate\()([^")]*)', markup)
        assert all(0 <= int(n) <= 600 for n in re.findall(r"-?\d+", " ".join(places)))


def test_factors_get_the_digits_that_the_result_needs():
    (line, *_) = lines(hand(w1="1/3;0", b1="0", x="900,0"), "forward")
    assert line == "z1 = 900×0.3333333 + 0×0 + 0 ≈ 300"
    with pytest.raises(AssertionError):
        check_line("z1 = 900×0.333 + 0×0 + 0 ≈ 300.000")


def test_a_sum_that_is_0_on_paper_leaves_its_unit_off():
    shown = hand(w1="1;1", b1="-0.3", x="0.1,0.2", backward=1)
    assert "on the unit’s line" in shown.text("verdict")
    assert results(shown, "gradients")["bias"] == [0]


def test_a_units_line_is_where_its_sum_is_0_and_its_side_is_where_it_is_on():
    shown = hand(preset="unit")
    (line,), (side,) = (drawn(shown, "input-plane", kind) for kind in ("reach", "side"))
    assert_allclose(line @ (2, 1) - 1, 0, atol=0.02)
    assert (side @ (2, 1) - 1).round(1).tolist() == [0, 2, 8, 0]


def test_the_grid_lands_where_the_network_sends_it():
    points = np.concatenate(drawn(hand(preset="abs"), "output-plane", "grid"))
    assert_allclose(points[:, 1], np.abs(points[:, 0]), atol=0.02)
    assert points[:3].round(1).tolist() == [[-3, 3], [0, 0], [3, 3]]


@pytest.mark.parametrize("preset", ["unit", "abs", "xor", "bump", "dead", "fact"])
def test_no_toggle_or_point_moves_a_planes_axes(preset):
    windows = {
        tuple(re.findall(r'data-window="[^"]*', str(hand(preset=preset, **state).pieces)))
        for state in (
            {},
            {"activation": "none"},
            {"activation": "gelu"},
            {"layers": 1},
            {"point": 1},
        )
    }
    assert len(windows) == 1


def test_an_edge_shows_its_weights_sign_and_size():
    edges = re.findall(r'<path class="(\w+)"[^>]*width="(.*?)"', hand(**OWN).pieces["html edges"])
    weights = [1, 2, 3, 0, 2, 1, -4, 1]  # by unit: in and out, then in and out
    assert [sign for sign, _ in edges] == [
        ("zero", "positive", "negative")[np.sign(w)] for w in weights
    ]
    assert np.corrcoef([float(width) for _, width in edges], np.abs(weights))[0, 1] > 0.999


def test_units_are_added_without_changing_the_output_and_removed_again():
    shown = first = hand()
    for units in range(2, 9):
        shown = pressed(shown, "units", "Add a unit")
        assert len(shown.column("hidden")) == units
        assert shown.column("output") == first.column("output")
    assert not pressed(shown, "units", "Add a unit")
    while fewer := pressed(shown, "units", "Remove a unit"):
        shown = fewer
    assert shown.values == first.values


def test_a_step_gives_the_loss_that_it_promised():
    before = hand(backward=1, rate=0.1)
    after = pressed(before, "step", "Take a step")
    # y = (2, −2) and the target is (1, 0), so ∂L/∂y = (1, −2) and ∂L/∂z = 3.
    weights = [after.values[name] for name in ("w1", "b1", "w2", "b2")]
    assert weights == ["1.7;0.7", "-1.3", "0.8,-0.6", "-0.1,0.2"]
    assert f"will be {lines(after, 'loss')[-1].split()[-1]}." in before.text("step")
    assert "overshoots" in hand(x="3,3", activation="none", backward=1, rate=0.1).text("step")
    assert "past ±1,000" in hand(x="900,900", backward=1).text("step")


@pytest.mark.parametrize(
    ("name", "text", "named"),
    [
        ("w1", "1,2;3,4;5,6", r"must be 2 × n\. .* This is 3 × 2, its transpose"),
        ("w1", "1,2,3", r"must be 2 × n\. .* This is 1 × 3\.$"),
        ("w1", as_text(np.ones((2, 9))), r"from 1 to 8\. This is 2 × 9\.$"),
        ("w1", "columns:1,2,3;4,5,6", r"must be n × 2\. .* This is 2 × 3, its transpose"),
        ("w2", "1,2,3;4,5,6", r"must be 3 × 2\. .* This is 2 × 3, its transpose"),
        ("w2", "columns:1,2;3,4", r"must be 2 × 3\. .* This is 2 × 2\.$"),
        ("b1", "1,2", "needs 3 numbers, one for each unit of W₁. This has 2"),
        ("x", "1,two", "“two” is not a number"),
    ],
)
def test_a_wrong_shape_names_the_right_one(name, text, named):
    shown = Shown("hand", preset="dead", **{name: text})
    assert re.search(named, shown.errors[name])
    assert shown.values == hand(preset="dead").values


def test_what_is_typed_in_columns_is_kept_in_rows():
    shown = hand(w1="columns:1,4;2,5;3,6", b1="columns:1;2;3", w2="columns:1,2,3;4,5,6")
    assert [shown.values[n] for n in ("w1", "b1", "w2")] == ["1,2,3;4,5,6", "1,2,3", "1,4;2,5;3,6"]


def test_a_wider_or_narrower_w1_keeps_the_other_units_numbers():
    earlier = hand(preset="xor").values
    for w1, b1, w2 in [("1,2,3;4,5,6", "0,-1,0", "1,0;-2,1;0,0"), ("1;2", "0", "1,0")]:
        reply = LESSON.answer(Request("hand", {"w1": w1}, earlier))
        assert (reply["errors"], reply["values"]["b1"], reply["values"]["w2"]) == ({}, b1, w2)


def test_changed_weights_do_not_keep_the_presets_claim():
    assert "without its sign" in hand(preset="abs").text("task")
    assert "your own weights" in hand(preset="abs", b2="0,1").text("task")


def test_one_unit_holds_a_fact_and_without_relu_only_neither_name_goes_wrong():
    def basketball(**settings):
        return [hand(preset="fact", point=n, **settings).column("output")[0] for n in range(4)]

    assert basketball() == [0, 0, 0, 1] and hand(preset="fact").says() == {"kept"}
    assert basketball(activation="none") == basketball(layers=1) == [-1, 0, 0, 1]
    assert "−1 for neither" in hand(preset="fact", activation="none").text("verdict")
    assert hand(preset="fact", activation="gelu").says() == {"not-kept"}


@pytest.mark.parametrize(
    ("preset", "wanted"),
    [("xor", [0, 1, 1, 0]), ("challenge", [0, 1, 1, 0]), ("fact", [0, 0, 0, 1])],
)
def test_the_target_is_the_tasks_unless_one_is_given(preset, wanted):
    for point, y1 in enumerate(wanted):
        shown = hand(preset=preset, point=point, backward=1, activation="relu")
        assert shown.values["target"].startswith(f"{y1},") and not shown.says("aim")
        assert lines(shown, "loss")[-1].endswith("= 0")
        other = hand(preset=preset, point=point, backward=1, target=f"{1 - y1},0")
        assert other.values["target"] == f"{1 - y1},0" and other.says("aim") == {"other-target"}


def test_xors_corners_are_marked_only_while_xor_is_the_task():
    def corners(**settings):
        return hand(**settings).pieces["html output-marks"].count('class="corner')

    assert corners(preset="xor") == corners(preset="challenge", **OWN) == 4
    assert corners(preset="xor", **OWN) == corners(preset="fact") == 0


@pytest.mark.exhaustive
def test_its_frames_add_under_80_kb_to_an_export():
    without, with_it = (
        len(gzip.compress(export_html(LESSON, views, {}, "quiz").encode(), 6))
        for views in (["quiz"], ["quiz", "hand"])
    )
    assert with_it - without < 72_000  # Its style and script, which both hold, take the rest.


def test_its_frames_need_neither_bokeh_nor_scipy():
    program = (
        "import sys; sys.modules.update(bokeh=None, scipy=None)\n"
        "from ffn_widget.views import Course, build_view\n"
        "view = build_view('hand', Course())\n"
        "state = view.settings.resolve({'activation': 'gelu', 'backward': '1'}).state\n"
        "[part(state) for part in view.parts]"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize("state", ["preset=xor", "preset=fact", "preset=abs&point=2"])
def test_a_backward_pass_with_nothing_to_learn_offers_a_state_that_has(state):
    solved = Shown("hand", **Link.parse(f"?{state}&backward=1").settings)
    assert solved.says() == {"nothing-to-learn"}
    offer = Link.parse(re.search(r'href="([^"]*)', solved.pieces["html verdict"])[1])
    spoiled = Shown(offer.view, **offer.settings)
    assert spoiled.says() == {"misses"} and "Loss = 0.5." in spoiled.text("verdict")
    assert spoiled.says("step") == {"step"}
