import re

import pytest
from playwright.sync_api import expect

from tests.driver import Learner
from tests.helpers import command
from tests.views.test_hand import hand, pressed

PASTE = """(field, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    field.focus();
    field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
}"""
# Every message from the server is handed over so many milliseconds late.
LATE = """{
    const { set } = Object.getOwnPropertyDescriptor(WebSocket.prototype, "onmessage");
    Object.defineProperty(WebSocket.prototype, "onmessage", {
        set(hear) { set.call(this, hear && ((event) => setTimeout(() => hear(event), %d))); },
    });
}"""
PHONE = {"width": 375, "height": 667, "has_touch": True, "is_mobile": True}


def cells(learner, name):
    fields = learner.frame.locator(f'[data-setting="{name}"] input')
    return fields.evaluate_all("all => all.map(field => field.value).join(' ')")


def paste(learner, name, text):
    learner.frame.locator(f'[data-setting="{name}"] input').first.evaluate(PASTE, text)
    learner.settle()


def plotted(learner, source, values):
    """The bars are in a fold, and are drawn when it opens."""
    learner.unfold()
    column = f"Bokeh.documents[0]?.get_model_by_name('{source}')?.data.value"
    learner.frame.wait_for_function(f"values => String({column}) === String(values)", arg=values)


def with_late_replies(new_page, address, delay=150):
    page = new_page()
    page.add_init_script(LATE % delay)
    page.goto(address)
    return Learner(page)


def spot(learner, x1, x2):
    box = learner.frame.locator("[data-drag] [data-window]").bounding_box()
    return box["x"] + box["width"] * (x1 + 3) / 6, box["y"] + box["height"] * (3 - x2) / 6


def test_ones_own_example_is_pasted_and_sent_as_a_link(visit, live):
    learner = visit(f"{live}?view=hand")
    paste(learner, "w1", "1\t2\r\n3\t−4\r\n")
    paste(learner, "w2", "tensor([[2., 0.],\n        [1., 1.]])")
    assert (cells(learner, "w1"), cells(learner, "b1")) == ("1 2 3 -4", "0 0")
    learner.click("button", "Share")

    friend = visit(learner.role("textbox", "Link to this state").input_value())
    assert "Different" in friend.slot("verdict")
    plotted(friend, "output", [8, 0])
    friend.choose("none")
    assert "they collapse" in friend.slot("verdict")
    plotted(friend, "output", [6, -2])


def test_cells_take_typing_and_arrows_and_keep_what_is_refused(visit, live):
    learner = visit(f"{live}?view=hand&preset=xor&point=3")
    keyboard, message = learner.frame.keyboard, learner.frame.locator("#hand-w1-error")
    learner.role("textbox", "x1").focus()
    keyboard.type("−1/3")
    keyboard.press("Tab")
    for key in ("ArrowUp", "ArrowUp", "Shift+ArrowDown"):
        keyboard.press(key)
    learner.settle()
    assert cells(learner, "x") == "-1/3 2.9"
    assert "(−0.333)×1 + 2.9×1" in learner.slot("forward")

    learner.type("W₁ row 2, column 1", "two")
    expect(message).to_contain_text("“two” is not a number")
    learner.choose("GELU")
    assert cells(learner, "w1") == "1 1 two 1"
    expect(message).to_be_visible()
    learner.type("W₁ row 2, column 1", "0,5")
    expect(message).to_be_empty()
    paste(learner, "w1", "[[1, 2], [3, 4], [5, 6]]")
    expect(message).to_contain_text("its transpose")
    assert cells(learner, "w1") == "1 1 0.5 1"

    learner.role("combobox", "Start from").select_option(label="Absolute value")
    learner.settle()
    assert (cells(learner, "w1"), cells(learner, "x")) == ("1 -1 0 0", "2 1")
    expect(message).to_be_empty()


def test_units_and_steps_by_keyboard_keep_the_focus(visit, live):
    learner = visit(f"{live}?view=hand")
    learner.role("checkbox", "Backward pass").check()
    learner.settle()
    for button in ("Add a unit", "Take a step"):
        learner.role("button", button).focus()
        for _ in range(2):
            learner.frame.keyboard.press("Enter")
            learner.settle()
        expect(learner.role("button", button)).to_be_focused()
    assert len(cells(learner, "b1").split()) == 3
    assert float(learner.slot("loss").split()[-1]) < 2


@pytest.mark.parametrize("size", [PHONE, {"width": 1280, "height": 720}], ids=["phone", "laptop"])
def test_the_step_button_stays_under_the_finger(visit, live, size):
    learner = visit(f"{live}?view=hand&preset=bump&backward=1&activation=gelu", **size)
    button = learner.role("button", "Take a step")
    button.scroll_into_view_if_needed()
    before = button.bounding_box()
    for _ in range(3):
        learner.click("button", "Take a step")
        assert button.bounding_box() == pytest.approx(before, abs=1)


def test_ten_quick_steps_are_ten_steps_and_starting_again_keeps_the_pass(new_page, live):
    learner = with_late_replies(new_page, f"{live}?view=hand&backward=1&rate=0.001")
    box = learner.role("button", "Take a step").bounding_box()
    for _ in range(10):
        learner.frame.mouse.click(box["x"] + 9, box["y"] + 9)
    assert learner.frame.locator(".lesson.asking").count()
    learner.settle()
    expected = hand(backward=1, rate=0.001)
    for _ in range(10):
        expected = pressed(expected, "step", "Take a step")
    assert f"w1={expected.values['w1']}&" in learner.address()

    learner.click("link", "Start again")
    assert cells(learner, "w1") == "2 1"
    expect(learner.role("checkbox", "Backward pass")).to_be_checked()
    expect(learner.role("radio", "0.001")).to_be_checked()


def test_a_typed_number_survives_a_button_and_a_preset_can_be_undone(new_page, live):
    learner = with_late_replies(new_page, f"{live}?view=hand")
    for text, row in [("0,5", "0.5 0"), ("1e-3", "0.001 0 1")]:
        learner.role("textbox", "W₁ row 1, column 1").click()
        learner.frame.keyboard.type(text)
        learner.click("button", "Add a unit")
        assert cells(learner, "w1").startswith(row)
    own = cells(learner, "w1")
    learner.role("combobox", "Start from").press("ArrowDown")
    learner.settle()
    assert cells(learner, "w1") == "1 -1 0 0"
    learner.frame.locator("[data-action=undo]").click()
    learner.settle()
    assert cells(learner, "w1") == own


@pytest.mark.parametrize("delay", [0, 150])
def test_a_refused_or_abandoned_number_leaves_the_earlier_one(new_page, live, delay):
    learner = with_late_replies(new_page, f"{live}?view=hand", delay)
    keyboard, message = learner.frame.keyboard, learner.frame.locator("#hand-w1-error")

    def weight_in_use():
        learner.settle()
        return re.search(r"z₁ = 1×(\S+)", learner.slot("forward"))[1]

    learner.role("textbox", "W₁ row 1, column 1").focus()
    keyboard.type("1500", delay=60)
    assert (weight_in_use(), cells(learner, "w1")) == ("2", "1500 1")
    expect(message).to_contain_text("too large")
    keyboard.press("Escape")
    assert (weight_in_use(), cells(learner, "w1")) == ("2", "2 1")
    expect(message).to_be_empty()

    for keys, kept in [(["7", "Escape"], "2"), (["7", "Enter", "Escape"], "7")]:
        keyboard.press("ControlOrMeta+a")
        for key in keys:
            keyboard.press(key)
            learner.settle()
        assert (weight_in_use(), cells(learner, "w1")) == (kept, f"{kept} 1")

    paste(learner, "w2", "0,5")
    expect(learner.frame.locator("#hand-w2-error")).to_contain_text("one number or two")
    assert cells(learner, "w2") == "1 -1"


def test_the_plane_holds_still_under_a_drag(visit, live):
    learner = visit(f"{live}?view=hand&x=6,6")
    page, square = learner.frame, learner.frame.locator("[data-drag] [data-window]")
    page.mouse.move(*spot(learner, 3, 3))  # the corner, whatever the plane's size
    page.mouse.down()
    for place in (2, 1, 0.5):
        page.mouse.move(*spot(learner, place, place))
        learner.settle()
        assert square.get_attribute("data-window") == "-6.0 6.0"
    page.mouse.up()
    assert cells(learner, "x") == "1 1"
    learner.click("button", "(0, 1)")
    assert square.get_attribute("data-window") == "-3 3"


def test_eight_units_fit_a_phone(visit, live):
    w1 = ";".join([",".join(["-0.123456"] * 8)] * 2)
    learner = visit(f"{live}?view=hand&w1={w1}&backward=1&activation=gelu", **PHONE)
    learner.unfold()
    for _ in range(2):
        assert learner.frame.evaluate("document.documentElement.scrollWidth") == 375
        learner.click("button", "Take a step")


def test_x_follows_a_drag_and_a_unit_is_marked_everywhere(visit, live):
    learner = visit(f"{live}?view=hand&preset=abs")
    page = learner.frame
    page.mouse.move(*spot(learner, 2, 1))
    page.mouse.down()
    page.mouse.move(*spot(learner, -1.5, 9), steps=20)
    page.mouse.up()
    page.mouse.move(*spot(learner, 1, 1))
    learner.settle()
    assert cells(learner, "x") == "-1.5 3"
    plotted(learner, "output", [-1.5, 1.5])

    def marked():
        places = (".network", ".working", ".plane.before", ".givens")
        units = "all => [...new Set(all.map(each => each.dataset.unit))].join()"
        return {page.locator(f"{place} .marked").evaluate_all(units) for place in places}

    assert marked() == {""}
    page.locator('.node[data-unit="2"]').hover()
    assert marked() == {"2"}
    page.mouse.move(0, 0)
    learner.role("textbox", "b₁ entry 1").press("ArrowUp")
    learner.settle()
    assert marked() == {"1"}


def test_a_finger_drags_x_by_its_grip_and_scrolls_elsewhere(visit, live):
    learner = visit(f"{live}?view=hand", **PHONE)
    page = learner.frame
    session = page.context.new_cdp_session(page)

    def swipe(start, end):
        (x, y), (to_x, to_y) = spot(learner, *start), spot(learner, *end)
        for step, kind in enumerate(["touchStart", *["touchMove"] * 8]):
            point = {"x": x + (to_x - x) * step / 8, "y": y + (to_y - y) * step / 8}
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
            learner.settle()
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    page.locator("[data-drag]").scroll_into_view_if_needed()
    page.locator(".node").tap()
    expect(page.locator(".working p.marked")).to_have_count(1)
    top = page.evaluate("scrollY")
    swipe((1, 1), (-2, 3))
    expect(learner.role("textbox", "x2")).to_have_value("3")
    assert (cells(learner, "x"), page.evaluate("scrollY")) == ("-2 3", top)
    swipe((2, -2), (2, 5))
    page.wait_for_function(f"scrollY > {top + 50}")
    assert cells(learner, "x") == "-2 3"


def test_in_column_notation_matrices_are_shown_and_pasted_transposed(visit, live):
    learner = visit(f"{live}?view=hand&w1=1,2,3;4,5,6")
    learner.frame.locator(".lesson").evaluate("root => { root.dataset.notation = 'columns' }")
    learner.choose("none")
    assert cells(learner, "w1") == "1 4 2 5 3 6"
    paste(learner, "w2", "1 2 3\n4 5 6")
    learner.type("W₁ row 3, column 1", "7")
    learner.frame.wait_for_url("**w1=1,2,7;4,5,6*w2=1,4;2,5;3,6*")
    first, second = learner.frame.locator(".merged .cells span").all()[:2]
    assert first.bounding_box()["y"] < second.bounding_box()["y"]


@pytest.fixture(scope="module")
def hand_file(tmp_path_factory):
    file = tmp_path_factory.mktemp("hand") / "hand.html"
    weights = ["--set", "w1=1,2;3,-4", "--set", "w2=2,0;1,1"]
    assert command("export", file, "--view", "hand", *weights).returncode == 0
    return file.as_uri()


def test_an_export_has_the_teachers_weights_and_the_presets_and_fits_a_frame(new_page, hand_file):
    page = new_page(width=700, height=500)
    page.goto(f"{hand_file}?embed=1")
    learner = Learner(page)
    assert cells(learner, "w1") == "1 2 3 -4" and "Different" in learner.slot("verdict")
    expect(learner.role("textbox", "x1")).not_to_be_editable()
    learner.choose("none")
    assert "they collapse" in learner.slot("verdict")
    presets = (
        "One unit",
        "Absolute value",
        "A bump",
        "A dead unit",
        "Challenge",
        "One fact",
        "XOR",
    )
    for preset in presets:
        learner.role("combobox", "Start from").select_option(label=preset)
        learner.settle()
        assert page.evaluate("document.documentElement.scrollHeight") == 500, preset
        assert not re.search("drag|move x|change the", page.inner_text(".stage"), re.I), preset
    learner.click("button", "(0, 1)")
    assert (cells(learner, "x"), cells(learner, "w2")) == ("0 1", "1 0 -2 1")
    assert "y₁ = 1×1 + 0×(−2) + 0 = 1" in learner.slot("forward")
