"""A teacher's lesson file: as it is meant, as people save it, and with each kind of fault."""

import re
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ffn_widget.common.errors import InputError
from ffn_widget.lesson.answers import Lesson
from ffn_widget.lesson.tour import checked_tour, parse_tour, read_tour
from tests.helpers import LESSON, MARKUP, ROOT, command

FILE = Path(__file__).with_name("lesson.md")
TEXT = FILE.read_text(encoding="utf-8")
OPENS = "## A\n[a](?view=collapse)\n\n"


def checked(text):
    return checked_tour(parse_tour(text), LESSON.view)


def meaning(tour):
    """All that a learner gets, without the lines that it came from."""
    return re.sub(r"line=\d+", "", repr(replace(tour, file="")))


def test_a_step_has_its_text_answers_and_outcome():
    tour = checked(TEXT)
    step = tour.steps[1]
    assert (tour.title, step.title, len(tour.steps)) == (
        "Week 3: a 2×2 network",
        "Another input",
        5,
    )
    assert "pen and paper" in tour.introduction and tour.views == ["hand", "collapse"]
    assert step.options == ("None", "One", "Both") and step.right == 1
    assert "How many" in step.text and "both are on" in step.outcome and "both" not in step.text


def test_a_step_opens_on_a_whole_state_however_it_is_reached():
    steps = checked(TEXT).steps
    weights = {"w1": "1,-1;2,1", "b1": "0,0", "w2": "1,0;1,1", "b2": "0,0"}
    assert steps[2].opening.view == "hand"
    assert steps[2].opening.settings == weights | {"x": "3,1", "activation": "none"}
    assert steps[4].opening.settings["sentence"] == "Cats chase mice"


def test_a_later_steps_sentence_does_not_reach_an_earlier_step():
    first, _, third = checked(OPENS + "## B\n[b](?sentence=a+b)\n## C\n[c](?view=tokens)").steps
    assert first.opening.settings == {"sentence": "Every effort moves you"}
    assert third.opening.settings == {"sentence": "a b"}


def test_a_new_preset_drops_the_weights_before_it():
    steps = checked("## A\n[a](?view=hand&w1=1,2;3,4)\n## B\n[b](?preset=xor)").steps
    assert steps[1].opening.query == "view=hand&preset=xor"


def test_a_change_after_the_prediction_is_not_made_before_it():
    step = checked(OPENS + "## B\nWell?\n- [x] y\n- [ ] n\n\n[Merge](?layers=1)").steps[1]
    assert (step.opening.query, step.links[0].query) == ("view=collapse", "layers=1")


@pytest.mark.parametrize(
    ("links", "controls"),
    [
        ("[a](?view=collapse&activation=none) [b](?layers=1)", ["layers"]),
        ("[a](?view=collapse&layers=2&token=1) [b](?view=collapse&layers=1&token=1)", ["layers"]),
        ("[a](?view=collapse&expansion=2)", ["expansion"]),
        ("[a](?view=collapse&settings=Token, layers) [b](?expansion=2)", ["token", "layers"]),
        ("[a](?view=collapse&expansion=2&settings=none)", []),
    ],
)
def test_a_step_needs_the_controls_that_its_links_move(links, controls):
    assert checked(f"## A\n{links}").steps[0].controls == controls


@pytest.mark.parametrize(
    "link",
    [
        "[a](?view=collapse&sentence=Cats chase mice)",
        "[a](?VIEW=Collapse&amp;Sentence=Cats%20chase%20mice)",
        "[a](https://example.edu/week%203/ffn.html?view=collapse&sentence=Cats+chase+mice&tour=2)",
        "[a](file:///C:/ffn.html?view=collapse&sentence=Cats+chase+mice&hand.x=1,2&present=1)",
        "See http://localhost:5006/app?view=collapse&sentence=Cats+chase+mice.",
        "file:///home/ffn.html?view=collapse&sentence=Cats+chase+mice",
        "[a][b]\n\n[b]: ffn.html?view=collapse&sentence=Cats+chase+mice",
    ],
)
def test_a_link_is_read_however_it_was_pasted(link):
    step = checked(f"## A\n{link}").steps[0]
    assert step.opening.query == "view=collapse&sentence=Cats+chase+mice"
    assert re.findall('href="(.*?)"', step.text) == ["?view=collapse&amp;sentence=Cats+chase+mice"]


def test_another_sites_view_parameter_stays_its_own():
    step = checked(OPENS + "[docs](https://example.com/api?view=net-8.0)").steps[0]
    assert step.links == () and 'href="https://example.com/api?view=net-8.0"' in step.text


SAVED = {
    "with a byte order mark": lambda t: "\ufeff" + t,
    "on Windows": lambda t: t.replace("\n", "\r\n"),
    "with no-break spaces": lambda t: t.replace("## ", "##\u00a0").replace("[ ]", "[\u00a0]"),
    "with spaces at the ends of lines": lambda t: t.replace("\n", " \n"),
    "with LaTeX's own brackets": lambda t: re.sub(
        r"\$(.+?)\$", r"\\(\1\\)", re.sub(r"\$\$(.+)\$\$", r"\\[\1\\]", t)
    ),
    "with front matter": lambda t: "---\nauthor: A\n---\n" + t,
    "with its title there too": lambda t: "---\ntitle: Week 3: a 2×2 network\n---\n" + t,
    "with its title there alone": lambda t: (
        '---\n# for Quarto\ndate-modified: today\n\ntitle: "Week 3: a 2×2 network" # short\n'
        "## format:\n---\n" + t.partition("\n")[2]
    ),
    "with attributes": lambda t: re.sub(r"(?m)^(## .*)", r'\1 {#sec-a .smaller data-a="b c"}', t),
    "with notes": lambda t: t.replace("\n## ", "\n<!--\n## Cut\n\n- [x] a\n-->\n## ").replace(
        "- [x]", "%% most miss this %%\n- [x]"
    ),
    "with speaker notes": lambda t: t.replace("\n## ", "\n::: {.notes}\n## Say\nthis\n:::\n## "),
    "with pauses, in columns": lambda t: t.replace("\n- [ ] Y", "\n. . .\n\n- [ ] Y").replace(
        "Have pen and paper ready.", "::: columns\n::: column\nHave pen and paper ready.\n:::\n:::"
    ),
    "with stars and a capital X": lambda t: t.replace("- [x]", "- [X]").replace("- [", "* ["),
    "with numbered answers": lambda t: t.replace("- [", "1. ["),
    "with cramped marks": lambda t: t.replace("- [ ] ", "-[]").replace("## ", "##"),
    "with bullets": lambda t: t.replace("- [", "• ["),
    "with empty lines between answers": lambda t: t.replace("\n- [", "\n\n- ["),
    "with no empty line before them": lambda t: t.replace("?\n\n- [", "?\n- ["),
    "with rules between steps": lambda t: t.replace("\n\n## ", "\n---\n## "),
    "in a code fence": lambda t: f"```markdown\n{t}```\n",
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_means_the_same_as_people_save_it(way, tmp_path):
    (tmp_path / "a.md").write_bytes(SAVED[way](TEXT).encode())
    assert meaning(read_tour(tmp_path / "a.md")) == meaning(read_tour(FILE))


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("one\ntwo [b](?layers=3)", 5, "Layers cannot be “3”"),
        ("[b](?colour=red)", 4, "no setting “colour”"),
        ("[b](?view=colapse)", 4, "no view “colapse”"),
        ("[b](https://example.edu/ffn.html?view=colapse)", 4, "no view “colapse”"),
        ("[b](?view=hand&w1=1,2,3)", 4, "W₁ must be"),
        ("[b](?sentence=a+b)\n[c](?token=3)", 5, "Token cannot be “3”"),
        ("[b](?layers=1&layers=2)", 4, "two values"),
        ("[b](?tour=2)", 4, "no step 2"),
        ("[b](?theme=dark)", 4, "changes no setting"),
        ("[b] (?layers=1)", 4, "link is broken"),
        ("[b](?layers=1", 4, "link is broken"),
        ("- [ ] y\n- [ ] n", 4, "no right answer"),
        ("- [x] y\n- [x] n", 4, "2 right answers"),
        ("- [x] y", 4, "from 2 to 8"),
        ("- [x] y\n- n", 5, "Begin each answer"),
        ("- [x] y\n- [ ]", 5, "no text"),
        ("[x] y\n[ ] n", 4, "Begin each answer"),
        ("- [x] y\n- [ ] n\nBecause y.", 6, "Leave an empty line"),
        ("- [x] y\n  - because\n- [ ] n", 5, "An answer is one line"),
        ("- [x] [y](?layers=1)\n- [ ] n", 4, "not in a title or answer"),
        ("- [x] y\n- [ ] n\n\nAnd?\n\n- [x] y\n- [ ] n", 9, "one prediction"),
        ("one\n$x^$", 5, "cannot be read"),
        ("$\\frac{1}{2$", 4, "cannot be read"),
        ("$\\relu(x)$", 4, "unknown command, \\relu"),
        ("$\\frac{1}$", 4, "cannot be read"),
        ("$$\na\n\n## B\n$$b$$", 4, "needs its closing $$"),
        ("a <!-- b\nc --> $x^$", 5, "cannot be read"),
        ("a\nb <!-- private\n\nstill -->", 5, "needs its closing"),
        ("%% private", 4, "needs its closing"),
        ("::: {.callout-note}\n## B", 4, "closing line"),
        ("::: a\n- b\n  :::", 6, "closes nothing"),
        ("".join("  " * n + "- a\n" for n in range(30)), 24, "nested too deeply"),
        ("*" * 1000 + "a" + "*" * 1000, 4, "nested too deeply"),
        ("| a |\n|---|\n| $|x|$ |", 6, "more cells"),
        ("[b](?settings=layers,nope)", 4, "no control “nope”"),
        ("[b](?figure=nope)", 4, "no figure “nope”"),
        ("[b](?layers=1#gird)", 4, "no anchor “gird”"),
        ("[b](?notation=wx)", 4, "rows or columns"),
        ("## B {.no-stage}\n[b](?layers=1)", 5, "needs a stage"),
        ("## B\n" * 100, 103, "at most 100 steps"),
        ("[b](?layers=1)\n" * 20, 23, "at most 20 links"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_fault_is_named_with_its_line(text, line, cause):
    with pytest.raises(InputError, match=rf"(?m)^Line {line}: .*{re.escape(cause)}"):
        checked(OPENS + text)


def test_all_mistakes_come_in_one_run_and_none_causes_another():
    faults = ["$x^$", "[a](?layers=3)", "![](no.png)", "- [x] y", "[a](?view=hnd) [b](?x=1,2)"]
    with pytest.raises(InputError) as refusal:
        checked(OPENS + "\n\n".join([*faults, "[a](?view=hand) [b](?x=1,2)"]))
    assert re.findall(r"(?m)^Line (\d+)", str(refusal.value)) == ["4", "6", "8", "10", "12"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[b](week2.md)", "“week2.md” leads nowhere"),
        ("![b](https://example.com/a.png)", "shown as a link"),
        ("a <br> b", "HTML"),
        ("See @fig-a.", "cross-reference"),
        ("See [[Week 2]].", "wiki link"),
        ("**a**{.big}", "Attributes"),
        ("{{< include _a.qmd >}}", "paste in"),
        ("See {{< video https://example.edu/a >}}.", "shortcode"),
        ("```{python}\na\n```", "not run"),
        ("$\\eqref{a}$", "No equation"),
        ("##", "no title"),
    ],
)
def test_what_is_not_understood_is_listed_and_stops_nothing(text, cause):
    (warning,) = checked(OPENS + text).warnings
    assert warning.startswith("Line 4: ") and cause in warning


@pytest.mark.parametrize(
    "text",
    ["See {ref}`a`.", "```{code-cell} ipython3\na\n```", ":::{note}\na\n:::", "(a)=\n## B", "???"],
)
def test_another_dialect_gets_one_message_which_points_to_the_element(text):
    with pytest.raises(InputError, match=r"^Line 4: This is MyST.*<ffn-widget> element.*$"):
        checked(f"{OPENS}{text}\n\n$x^$ {{doc}}`b`")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (TEXT.encode("utf-16"), "not UTF-8"),
        ("## A".encode("utf-16-le"), "not UTF-8"),
        (b"## A\n" + b"a" * 200_000, "at most 200 KB"),
        (b"# Only a title", "no step"),
        (None, "Cannot read"),
    ],
    ids=range(5),
)
def test_a_file_that_cannot_be_used_is_named(content, cause, tmp_path):
    if content:
        (tmp_path / "a.md").write_bytes(content)
    with pytest.raises(InputError, match=cause) as refusal:
        read_tour(tmp_path / "a.md")
    assert "a.md" in str(refusal.value)


class Elements(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, text):
        self.text += text


def test_markup_stays_text_wherever_it_is_written():
    text = f"# {MARKUP}\n## {MARKUP}\n{MARKUP}\n- [x] {MARKUP}\n- [ ] b\n\n<b>{MARKUP}"
    lesson = Lesson(tour=parse_tour(text))
    page = Elements(lesson.body(tour=lesson.tour))
    assert not page.tags & {"img", "script"} and "49" not in page.text
    assert page.text.count("</script><img/src=x/onerror=window.hacked=1>") >= 5


@pytest.mark.parametrize(
    "latex",
    [r"\text{<b>a</b>}", r"\text{&lt;b&gt;}", r"\href{https://example.com}{a}", r"\style{a:b}{c}"],
)
def test_an_equation_holds_only_mathematics(latex):
    drawn = Elements(parse_tour(f"## A\n${latex}$").steps[0].text)
    assert "math" in drawn.tags and drawn.tags <= {"p", "math", "mrow", "mi", "mtext"}
    assert drawn.attributes == {"display"}


def test_a_minus_is_a_sign_only_where_nothing_is_subtracted():
    text = parse_tour("## A\n$(a - 1, -2)$").steps[0].text
    assert re.findall(r"<mo([^>]*)>−", text) == ["", ' form="prefix"']


def test_equations_are_drawn_and_prices_are_not():
    text = parse_tour("## A\n$a < \\varphi$ for $5 or $6\n\n```math\nb_1\n```").steps[0].text
    assert "<mo>&lt;</mo><mi>φ</mi>" in text and "for $5 or $6" in text
    assert 'display="block"' in text and "<msub>" in text


PIECES = ["## ", "# ", "\n", "\n\n", "- [x] ", "- [ ] ", "a", "$", "\\", "{", "_", "`", "*", "> "]
PIECES += ["[a](", "?view=hand", "&x=1,2", "?", ")", "#", "http://", "[", "|", "---", "    "]
PIECES += ["$$", "%%", "<!--", "-->", "\n::: tip\n", "\n:::\n", "-[]", "![", "{.a}", "[!tip]"]
PIECES += ["[^a]", "[^a]: ", "^[", "]", "~", "<div hidden>", "</div>", "{.hidden}", "\n```{r}\n"]


@given(st.lists(st.sampled_from(PIECES), max_size=25))
def test_any_text_gives_a_lesson_or_a_message(pieces):
    try:
        assert checked("## A\n" + "".join(pieces)).steps
    except InputError as error:
        assert str(error).startswith("Line ")


def test_the_manuals_example_works():
    manual = (ROOT / "docs/teaching.md").read_text(encoding="utf-8")
    tour = checked(re.search(r"```markdown(.*?)```", manual, re.DOTALL)[1])
    assert tour.views == ["hand", "collapse"]


@pytest.mark.parametrize(
    "arguments", [["export", "{}/out.html"], ["serve"]], ids=["export", "serve"]
)
def test_a_bad_link_stops_a_command_before_it_begins(arguments, tmp_path):
    (tmp_path / "a.md").write_text(OPENS + "[b](?layers=3)")
    done = command(*(a.format(tmp_path) for a in arguments), "--lesson", tmp_path / "a.md")
    assert done.returncode == 2 and "a.md: Line 4: " in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["a.md"]
