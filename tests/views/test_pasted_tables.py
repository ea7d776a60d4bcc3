"""One's own table, as people paste it."""

import html

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ffn_widget.common.errors import InputError
from ffn_widget.lesson.answers import Request
from ffn_widget.ui.link import Link
from ffn_widget.views.memory.pasted import read
from tests.helpers import LESSON, MARKUP, Shown

FACTS = {"Hund": "der", "Katze": "die", "Tür": "die", "Baum": "der"}
LINES = [f"{key},{answer}" for key, answer in FACTS.items()]
CLEAN = "\n".join(LINES)


def facts(text, *first_row):
    table = read(text, *first_row).table
    return {key: table.labels[n] for key, n in zip(table.keys, table.answers, strict=True)}


@pytest.mark.parametrize(
    "text",
    [
        *(CLEAN.replace(",", each) for each in ("\t", ";", ", ", " ;\xa0", " ", "\t\t", " | ")),
        *(
            CLEAN.replace("\n", each) + each
            for each in ("\r\n", "\r", "\n\n", ",\n", "\n,\n", ",,\n,,\n")
        ),
        f"\ufeff{CLEAN}".replace("ü", "u\u0308"),
        "\n".join(f"\t{line}".replace(",", "\t") for line in LINES),
        "\n".join(f'"{line}"'.replace(",", '", "') for line in LINES),
        *(CLEAN.replace(",", each) for each in ("，", "， ", "；", "、", ": ", "\u3000", "│")),
        CLEAN.replace(",", "，", 2),
        *(
            f"word|gender\n{rule}\n{CLEAN}".replace(",", "|")
            for rule in (":-:|:-:", "-|-", "|:-|--:|", "| — | — |", "+----+----+", "====")
        ),
        f"German nouns\nword,gender\n{CLEAN}",
        f"German nouns,,\nWeek 3,,\n,,\nword,gender\n{CLEAN}",
        f"Nouns with der or die\nword,gender\n{CLEAN}",
        f"Nouns, week 3\n{CLEAN}".replace(",", "\t").replace("\t", ",", 1),
        f"My German nouns\nword,gender\n{CLEAN}".replace(",", " "),
        f"Nouns, week 3\nword,gender\n{CLEAN}",
        f"Nomen, Woche 3, Teil 1\n\nWort,Artikel\n{CLEAN}",
        "Nouns\n" + "\n".join(f"\t{line}" for line in LINES).replace(",", "\t"),
        f"```csv\n{CLEAN}\n```",
        f"Wort,Artikel\n{CLEAN}",
        f"sep=;\nword;gender\n{CLEAN}".replace(",", ";"),
        f"word,gender\n{CLEAN}\nword,gender\n{CLEAN}",
        "| word | gender |\n|---|:--|\n"
        + "\n".join(f"| {line} |" for line in LINES).replace(",", "|"),
    ],
)
def test_untidy_text_gives_the_same_facts(text):
    assert facts(text) == FACTS


def test_cells_stay_text():
    assert facts('007,1.0\n7,1\n"a, ""b""",1\nNA,TRUE\n=1+1,1.0\n"two\nlines",TRUE') == {
        "007": "1.0", "7": "1", 'a, "b"': "1", "NA": "TRUE", "=1+1": "1.0", "two lines": "TRUE",
    }  # fmt: skip
    assert facts('Paris, Texas\tUS\n5" nail\tUS\n1,5\tEU') == {
        "Paris, Texas": "US",
        '5" nail': "US",
        "1,5": "EU",
    }
    assert facts("1,5;a\n2,5;b\n3,5;a") == {"1,5": "a", "2,5": "b", "3,5": "a"}
    shown = Shown("memory", facts=f"{MARKUP}\t{MARKUP}\nb\tc")
    assert shown.column("recalled", "key") == [MARKUP, "b"]
    for slot in ("wall", "answers", "fact", "reading"):
        assert "<img" not in shown.pieces[f"html {slot}"]
        assert MARKUP in html.unescape(shown.pieces[f"html {slot}"])


@pytest.mark.parametrize(
    ("text", "said", "count"),
    [
        (CLEAN, set(), 4),
        (f"Haus,das\n{CLEAN}", {"header"}, 4),
        ("France,Paris\nPeru,Lima\nChad,N’Djamena", {"no-header"}, 3),
        ("country,capital\nFrance,Paris\nPeru,Lima", {"header"}, 2),
        ("cat,animal\nrose,plant\noak,plant", {"no-header"}, 3),
        (f"{CLEAN}\nHund,der", {"repeats"}, 4),
        ("land|river\n:-:|:-:\nChad|Chari\nMali|Niger", {"header"}, 2),
    ],
)
def test_it_says_how_it_read_a_first_row_that_could_be_either(text, said, count):
    shown = Shown("memory", facts=text, expansion=1)
    assert (shown.says("reading"), len(shown.column("recalled"))) == (said, count)


def test_the_learner_can_overrule_the_guess_and_loses_nothing_if_that_cannot_be():
    assert facts(f"Haus,das\n{CLEAN}", "fact") == {"Haus": "das"} | FACTS
    assert "Hund" not in facts(CLEAN, "header")
    full = Shown("memory", facts="k,a\n" + "\n".join(f"{n},{n}" for n in range(8))).values
    reply = LESSON.answer(Request("memory", {"first_row": "fact"}, full))
    assert "9 different" in reply["errors"]["first_row"]["message"] and reply["values"] == full


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (f"{CLEAN}\n\nKatze,das", "“Katze” has two answers: “die” on line 2, and “das” on line 6"),
        (f"{CLEAN}\nMaus", "Line 5, “Maus”, needs both"),
        (f"{CLEAN}\n,die", "Line 5, “die”, needs both"),
        (f"{CLEAN}\nParis, Texas,das", "Line 5, .* more than two columns"),
        ("Hund\nKatze", "only one column"),
        (f"Maus die\n{CLEAN}", "Line 1, “Maus die”, needs both"),
        (f'{CLEAN}\n"Maus,die\n' + "and so on\n" * 40, "Line 5, .* close its quotation mark"),
        (",,\n,,", "empty"),
        ("a,b", "from 2 to 1,000 facts.* has 1\\."),
        ("a,x\nb,x", "Every answer is “x”"),
        ("\n".join(f"{n},{n % 9}" for n in range(20)), "9 different answers.* limit is 8"),
        ("\n".join(f"{n},{n % 8}" for n in range(1001)), "has 1,001"),
        ("a,b\n" * 25_001, "100,000 characters"),
    ],
    ids=range(13),
)
def test_what_cannot_be_read_is_named(text, named):
    with pytest.raises(InputError, match=named):
        read(text)


@pytest.mark.parametrize("separator", "\t,;|")
def test_a_quotation_mark_in_a_key_swallows_no_row(separator):
    wanted = {"inch": "unit", '"Hello': "word", "foot": "unit", 'bye"': "word", "so": "word"}
    assert facts("\n".join(map(separator.join, wanted.items()))) == wanted


def test_what_was_passed_over_or_joined_is_named():
    notes = read(f'Nouns\n{CLEAN}\n"Paris, Texas\nUSA",das').notes
    assert "“Nouns”" in notes["title"] and "Line 6, “Paris, Texas USA | das”" in notes["joined"]
    assert read(CLEAN).notes == {}


def test_the_page_shows_each_note_and_a_link_that_mends_the_spellings():
    shown = Shown("memory", facts="Lands\nSpain,Europe\nItaly,europe\nLaos,A&B", expansion=1)
    assert shown.says("reading") == {"title", "spellings"}
    link = Link.parse(html.unescape(shown.pieces["html reading"].split('href="')[1].split('"')[0]))
    assert facts(link.settings["facts"]) == {"Spain": "Europe", "Italy": "Europe", "Laos": "A&B"}


def test_answers_that_differ_only_in_spelling_are_named_and_can_be_made_one():
    reading = read("Land,Erdteil\nSpain,Europe\nItaly,europe\nMalta,Europe.\nLaos,Asia")
    assert reading.has_header and "“Europe” and “europe”" in reading.notes["spellings"]
    assert read(reading.respelled).table.labels == ("Europe", "Asia")
    assert read("a,C\nb,C++\nc,-1\nd,1\ne,1.5\nf,15").notes == {}


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Nouns\n" + "\n".join(f'{line},"a note, or two"' for line in LINES), FACTS),
        ("a, b\tx\t1\nc, d\ty\t2\ne, f\tx\t3", {"a, b": "x", "c, d": "y", "e, f": "x"}),
        (
            "\n".join(f"{n},{answer}" for n, answer in enumerate("abcdeABCDE")),
            {str(n): answer for n, answer in enumerate("abcde" * 2)},
        ),
    ],
    ids=["a third column", "commas too", "too many spellings"],
)
def test_the_message_offers_a_table_that_can_be_read(text, wanted):
    offer = Shown("memory", facts=text).reply["errors"]["facts"]["offer"]
    assert facts(offer["changes"]["facts"]) == wanted


@pytest.mark.parametrize(
    ("text", "labels", "answers"),
    [
        ("\ufeffsep=;\r\nk;v;\r\na;x;\r\n;;\r\nb;y\r\nc;x\r\nd;y", "x y", "0101"),
        ('"a, b\nc",x\n"5"" nail",y\nd,x', "x y", "010"),
        ('"two\nlines"\tx\n猫，狗\ty\nc\tx', "x y", "010"),
        ("12:30 noon\n6:15 dawn\n12:00 noon", "noon dawn", "010"),
        ("pea,Aa\nbean,aa\ncorn,AA\nrye,Aa", "Aa aa AA", "0120"),
        ("| - | T |\n|---|---|\n| -- | M |\n| t | T |\n| : | - |", "T M -", "0102"),
        ("Hund,dog\nKlasse,class\nKatze,cat", "dog class cat", "012"),
        ("```\na,x\nb,y\n```\nc,x", "x y", "010"),
    ],
    ids=range(8),
)  # fmt: skip
def test_a_table_in_a_released_link_keeps_its_answers(text, labels, answers):
    """The network is trained on the answers' places, so these decide the link's numbers."""
    table = read(text).table
    assert (table.labels, table.answers) == (tuple(labels.split()), tuple(map(int, answers)))


def test_the_stated_limits_are_reached():
    shown = Shown("memory", facts="\n".join(f"{n},{n % 8}" for n in range(1000)), expansion=1)
    assert (len(shown.column("recalled")), len(shown.column("chances"))) == (1000, 8)


@settings(max_examples=150)
@given(
    st.text('ab1 ,;\t"|-\n\r\0\u2028', max_size=40), st.sampled_from(["guess", "header", "fact"])
)
def test_any_text_gives_a_table_or_a_message(text, first_row):
    try:
        found = facts(text, first_row)
    except InputError as error:
        assert str(error).endswith(".")
    else:
        assert len(found) >= 2 and all(found) and all(found.values())
