import io
import re
import time
import zipfile
from functools import cache
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest

from ffn_widget.teaching.homework import files
from ffn_widget.teaching.homework.assignment import Assignment
from ffn_widget.teaching.homework.problems import PROBLEMS, draw, gap, gradient, parameters
from ffn_widget.ui.link import Link
from ffn_widget.views.quiz.questions import Answer, Question
from tests.helpers import MARKUP
from tests.homework import reading
from tests.homework.learner import as_rows, plus, solve, times

URL = "https://example.edu/ffn.html"
WORK = Assignment(20, 7, URL)
COLUMNS = Assignment(20, 7, URL, columns=True)
READERS = {".xml": reading.moodle, ".zip": reading.canvas, ".html": reading.paper}
every_format = pytest.mark.parametrize("suffix", READERS)
both_systems = pytest.mark.parametrize("suffix", [".xml", ".zip"])


def written(suffix, work):
    return list(files(Path(f"week{suffix}"), work).values())


def read_back(suffix, work):
    return list(READERS[suffix](*written(suffix, work)).values())


@cache
def groups(suffix, work=WORK):
    return read_back(suffix, work)


def items(suffix, work=WORK):
    return [item for group in groups(suffix, work) for item in group]


@every_format
def test_a_learner_who_sees_only_the_question_gets_the_stored_answer(suffix):
    assert [len(group) for group in groups(suffix)] == [20] * 6
    for item in items(suffix):
        assert solve(item.ask) == item.answer != 0


@every_format
def test_each_slip_gives_the_number_that_its_feedback_says_and_no_two_agree(suffix):
    for item in items(suffix):
        assert item.slips == {slip: solve(item.ask, slip) for slip in item.slips}
        assert len({item.answer, *item.slips.values()}) == 1 + len(item.slips) >= 3


def test_columns_have_the_same_numbers_turned_and_the_same_answers_and_slips():
    for rows, columns in zip(items(".xml"), items(".xml", COLUMNS), strict=True):
        assert "Vectors are rows" in rows.ask.text and "Vectors are columns" in columns.ask.text
        assert not re.search(r"xW|[)h₁]W₂|W₁W₂", columns.ask.text + columns.working.text)
        assert as_rows(columns.ask) == rows.ask.tables
        assert solve(columns.ask) == columns.answer == rows.answer
        assert [solve(columns.ask, slip) for slip in columns.slips] == [*rows.slips.values()]
        turned = [link.replace("&notation=columns", "", 1) for link in columns.working.links]
        assert turned == rows.working.links and not {*turned} & {*columns.working.links}


@pytest.mark.parametrize("work", [WORK, COLUMNS], ids=["rows", "columns"])
def test_a_row_or_column_that_the_working_names_holds_the_numbers_that_it_uses(work):
    named = 0
    for item in items(".xml", work):
        for kind, place, name, terms in re.findall(
            r"(row|column) (\d) of (W.)(?=[^.]*?: (?:\S+ = )?([^=]*))", item.working.text
        ):
            table = item.ask.tables[name]
            line = (table if kind == "row" else list(zip(*table, strict=True)))[int(place) - 1]
            pairs = re.findall(r"(-?\d+)\)? × \(?(-?\d+)", terms)
            assert [int(pair[kind == "column"]) for pair in pairs] == list(line) or (
                "∂L" in item.working.text  # On the way back, the matrix is transposed.
                and [int(pair[kind == "row"]) for pair in pairs] == list(line)
            )
            named += 1
    assert named == 20 * 5


def test_chosen_problems_keep_their_numbers_and_their_categories():
    chosen = Assignment(20, 7, URL, problems=(gradient, gap, gradient))
    everything, some = (reading.moodle(*written(".xml", work)) for work in (WORK, chosen))
    assert [name.rpartition("/")[2][0] for name in some] == ["5", "4"]
    for name, group in some.items():
        assert [i.ask.tables for i in group] == [i.ask.tables for i in everything[name]]


@both_systems
def test_a_number_that_can_be_copied_into_an_answer_box_has_a_plain_minus(suffix):
    texts = [html.text for item in items(suffix) for html in (item.ask, item.working)]
    assert re.search(r"-\d", " ".join(texts)) and not re.search(r"−\d", " ".join(texts))


def test_moodle_5_is_told_to_leave_each_matrix_unstyled():
    bank = written(".xml", Assignment(1, 0))[0].decode()
    assert bank.count("<table") == bank.count('<table class="table-reboot"') > 0


def test_canvas_counts_a_point_for_each_question_that_a_learner_gets():
    package = zipfile.ZipFile(io.BytesIO(*written(".zip", Assignment(3, 0, "", quiz_of("a")))))
    [meta] = [name for name in package.namelist() if name.endswith("assessment_meta.xml")]
    assert set(re.findall(r"<points_possible>(\d+)", package.read(meta).decode())) == {"8"}


def test_each_page_of_sheets_and_key_names_their_set_and_another_set_has_another_name():
    def names(work):
        pages = [page for data in written(".html", work) for page in data.split(b"<article")[1:]]
        return {re.search(rb"[Ss]et ([A-Z]+),", page)[1] for page in pages}

    others = Assignment(2, 8), Assignment(2, 7, columns=True), Assignment(2, 7, problems=(gap,))
    found = [names(work) for work in (Assignment(2, 7), *others)]
    assert [len(each) for each in found] == [1] * 4 and len(set().union(*found)) == 4


def test_the_usual_slips_are_named_wherever_they_can_be_made():
    for item in items(".xml"):
        named, tables = " / ".join(item.slips), item.ask.tables
        assert ("leave out ReLU" in item.slips) == ("x" in tables)
        assert all(f"leave out the bias {b}" in named for b in ("b₁", "b₂") if b in tables)
        assert "transpose" in named or not tables


def test_relu_passes_a_unit_and_stops_a_unit_and_none_is_at_zero():
    with_relu = [item.ask.tables for item in items(".xml") if "x" in item.ask.tables]
    assert len(with_relu) == 60
    for given in with_relu:
        pre = plus(times(given["x"][0], given["W₁"]), given["b₁"][0])
        assert min(pre) < 0 < max(pre) and 0 not in pre


@pytest.mark.parametrize("work", [WORK, COLUMNS], ids=["rows", "columns"])
def test_the_workings_arithmetic_is_right_and_ends_at_the_answer(work):
    for item in items(".xml", work):
        text = item.working.text.replace("−", "-").replace("×", "*")
        sums = re.findall(r"[:,=.] ([-(\d][-+*() \d]* [-+*] [-()\d]+) = (-?\d+)(?=\.)", text)
        assert [eval(left) for left, _ in sums] == [int(right) for _, right in sums]
        assert int(sums[-1][1]) == item.answer


def test_variants_differ_in_their_numbers_and_with_the_seed():
    def numbers(group):
        return {str(item.ask.tables or item.ask.text) for item in group}

    for group, other in zip(groups(".xml"), groups(".xml", Assignment(20, 8)), strict=True):
        assert len(numbers(group)) == 20
        assert len(numbers(group) & numbers(other)) <= 2


def test_the_problem_with_the_fewest_variants_has_enough_for_the_limit():
    assert len({str(variant.given) for variant in draw(parameters, 1000, 0)}) == 1000


def test_every_format_and_a_longer_set_hold_the_same_variants():
    def asked(suffix, work):
        return [[(i.ask.tables, i.answer) for i in group[:3]] for group in groups(suffix, work)]

    assert asked(".xml", Assignment(3, 7)) == asked(".zip", WORK) == asked(".html", WORK)


def test_a_key_can_be_made_again_for_sheets_that_were_handed_out():
    assert [draw(problem, 1, 0)[0].answer for problem in PROBLEMS.values()] == [
        3,
        -2,
        8,
        -4,
        -18,
        34,
    ]


@every_format
def test_the_same_arguments_give_the_same_bytes_on_another_day(suffix, monkeypatch):
    first, later = written(suffix, Assignment(2, 7, URL)), time.time() + 1e7
    monkeypatch.setattr(time, "time", lambda: later)  # `date.today()` asks this too.
    assert written(suffix, Assignment(2, 7, URL)) == first


@every_format
def test_links_are_in_the_feedback_only_and_hold_the_questions_numbers(suffix):
    names = {"x": "x", "W₁": "w1", "b₁": "b1", "W₂": "w2", "b₂": "b2", "t": "target"}
    for item in items(suffix):
        assert item.ask.links == []
        assert len(item.working.links) == bool(item.ask.tables)
        for link in item.working.links:
            assert link.startswith(f"{URL}?view=hand&")
            state = dict(parse_qsl(urlsplit(link).query))
            for caption, table in item.ask.tables.items():
                rows = state[names[caption]].split(";")
                assert [[int(n) for n in row.split(",")] for row in rows] == table
    assert not any(item.working.links for item in items(suffix, Assignment(2, 7)))


def test_the_sheets_hold_nothing_of_the_key():
    sheets, key = (data.decode() for data in written(".html", Assignment(2, 123456, URL)))
    for secret in ("example.edu", "You get", "123456", "Before ReLU"):
        assert secret in key and secret not in sheets


def test_moodle_gets_a_category_for_each_problem_apart_from_other_sets():
    names = list(reading.moodle(*written(".xml", WORK)))
    assert names[2] == "$course$/top/FFN homework, seed 7/3. The merged bias"


TEXTS = [
    MARKUP,
    "]]> <!-- &lt; &#36; --> </div>",
    r"$5 or $6, \num{3}, *a* _b_ `c` [d](e) ![f](/g.png) -- 'h' ...",
    "```{.python .run}",
    "% END_GROUP",
    "W₁ é 词 👨‍💻",
    "0",
]


def quiz_of(text):
    answers = (
        Answer(text, text, False, Link.parse("view=collapse&layers=1#width")),
        Answer(text, text, True, None),
    )
    return (Question(text, answers),) * 2


@both_systems
@pytest.mark.parametrize("text", TEXTS, ids=range(len(TEXTS)))
def test_a_teachers_text_stays_text_even_where_it_repeats(suffix, text):
    *problems, [_, item] = read_back(suffix, Assignment(1, 0, URL, quiz_of(text)))
    [(first, first_is_right, linked), (second, second_is_right, why)] = item.choices
    assert len(problems) == 6 and (first_is_right, second_is_right) == (False, True)
    for html in item.ask, first, second, why:
        assert html.text == text and html.tags <= {"div", "p"}
    assert linked.links == [f"{URL}?view=collapse&layers=1#width"]


@both_systems
def test_a_teachers_equation_is_drawn(suffix):
    item = read_back(suffix, Assignment(1, 0, "", quiz_of(r"Is $W_1$ \(x*y*z\)?")))[-1][0]
    assert {"math", "msub"} <= item.ask.tags and item.ask.text == "Is W1 x*y*z?"


@both_systems
def test_characters_that_xml_forbids_are_left_out(suffix):
    assert read_back(suffix, Assignment(1, 0, "", quiz_of("a\x01\uffffb")))[-1][0].ask.text == "ab"
