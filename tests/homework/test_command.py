import re
import sys

import pytest

from ffn_widget.cli import main
from ffn_widget.common.resources import ASSETS
from ffn_widget.teaching.homework.assignment import lesson_address
from tests.homework import reading

QUIZ = ASSETS / "views/quiz/questions.toml"


@pytest.fixture
def homework(tmp_path, monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(sys, "argv", ["ffn-widget", "homework", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code or 0, *capsys.readouterr()

    return run


def test_paper_is_two_files(homework, tmp_path):
    status, said, _ = homework("Week 3.HTML", "--variants", 2, "--seed", 0)
    assert (status, said) == (0, "Wrote Week 3.HTML.\nWrote Week 3-key.HTML.\n")
    read = reading.paper(*((tmp_path / f"Week 3{key}.HTML").read_bytes() for key in ("", "-key")))
    assert len(read[5]) == 2


def test_each_set_has_a_fresh_seed_which_the_teacher_is_told_and_the_key_holds(homework, tmp_path):
    said = [homework(f"{name}.html", "--variants=1")[1] for name in "abc"]
    seeds = [re.search(r"--seed (\d+) ", each)[1] for each in said]
    assert len(set(seeds)) > 1 and f"seed {seeds[0]}." in (tmp_path / "a-key.html").read_text()
    assert "seed" not in (tmp_path / "a.html").read_text()
    homework("again.html", "--variants=1", "--seed", seeds[0])
    assert (tmp_path / "again.html").read_bytes() == (tmp_path / "a.html").read_bytes()


def test_sheets_are_not_replaced_when_their_key_cannot_be(homework, tmp_path):
    (tmp_path / "a.html").write_text("old")
    (tmp_path / "a-key.html").mkdir()
    status, said, complaint = homework("a.html", "--variants=1")
    assert (status, said, (tmp_path / "a.html").read_text()) == (2, "", "old")
    assert "a-key.html" in complaint and len(list(tmp_path.iterdir())) == 2


def test_problems_are_chosen_by_name_or_title_and_written_in_columns(homework, tmp_path):
    names = ("--problem=parameters", "--problem=Merged-Bias", "--problem=an output")
    _, said, _ = homework("a.xml", *names, "--notation=Columns", "--url=https://example.edu/app")
    bank = reading.moodle((tmp_path / "a.xml").read_bytes())
    assert [name.partition("columns/")[2][0] for name in bank] == ["6", "3", "1"]
    assert said.endswith("&notation=columns#merged\n")


def test_a_quiz_file_and_an_address_reach_the_bank(homework, tmp_path):
    url = "https://example.edu/app"
    status, said, _ = homework("a.xml", "--variants=1", "--quiz", QUIZ, "--url", f"{url}?layers=1")
    first, *_, quiz = reading.moodle((tmp_path / "a.xml").read_bytes()).values()
    assert status == 0 and first[0].working.links[0] in said
    assert len(quiz) == QUIZ.read_text(encoding="utf-8").count("[[question]]")
    assert quiz[0].choices[0][2].links[0].startswith(f"{url}?view=")


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("a.pdf", ".xml for Moodle"),
        ("nowhere/a.xml --variants=1", "nowhere/a.xml"),
        ("a.xml --variants=0", "--variants"),
        ("a.xml --variants=1001", "1000"),
        ("a.xml --seed=1000000", "999999"),
        ("a.xml --url=example.edu/app", "https://"),
        ("a.xml --url=javascript:alert(1)", "https://"),
        ("a.xml --url=file:///home/ffn.html", "https://"),
        ("a.xml --url=https://example.edu:port/", "https://"),
        ("a.xml --url=", "https://"),
        (f"a.xml --url=https://example.edu/{'a' * 1000}", "1,000"),
        ("a.xml --quiz=absent.toml", "absent.toml"),
        ("a.xml --problem=gradients", "gap, gradient, parameters"),
        ("a.xml --notation=diagonal", "columns"),
        ("a.xml --language=tlh", "no language “tlh”"),
    ],
    ids=range(15),
)
def test_bad_input_gives_one_line_and_no_file(homework, tmp_path, arguments, named):
    status, _, complaint = homework(*arguments.split())
    assert status == 2 and named in complaint and complaint.count("\n") == 1
    assert list(tmp_path.iterdir()) == []


def test_a_quizs_broken_link_is_the_teachers_to_see(homework, tmp_path):
    broken = QUIZ.read_text(encoding="utf-8").replace("activation=none", "activation=banana")
    (tmp_path / "quiz.toml").write_text(broken, encoding="utf-8")
    status, _, complaint = homework("a.zip", "--quiz=quiz.toml")
    assert status == 2 and "banana" in complaint


@pytest.mark.parametrize(
    "typed",
    [
        "https://example.edu/week%203/ffn.html",
        " HTTPS://example.edu/week 3/ffn.html\n",
        "https://example.edu/week%203/ffn.html?view=tokens&embed=1#top",
    ],
)
def test_an_address_may_be_copied_from_a_browser(typed):
    assert lesson_address(typed) == "https://example.edu/week%203/ffn.html"


def test_a_new_set_on_paper_keeps_the_key_to_the_one_before(homework, tmp_path):
    homework("a.html", "--variants=1", "--seed=41")
    first = (tmp_path / "a-key.html").read_bytes()
    homework("a.html", "--variants=1", "--seed=42")
    homework("a.html", "--variants=2", "--seed=42")
    assert {path.name for path in tmp_path.iterdir()} == {"a.html", "a-key.html", "a-key-41.html"}
    assert (tmp_path / "a-key-41.html").read_bytes() == first
