"""Homework in a made-up language, where English that was never marked stands out."""

import re
from pathlib import Path

import pytest

from ffn_widget.common import language
from ffn_widget.teaching.homework import files
from ffn_widget.teaching.homework.assignment import Assignment
from tests import made_up
from tests.homework import reading

URL = "https://example.edu/app"


@pytest.fixture(scope="module", autouse=True)
def installed(tmp_path_factory):
    made_up.install(folder := tmp_path_factory.mktemp("languages"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(language, "FOLDER", folder)
        language.languages.cache_clear()
        yield
    language.languages.cache_clear()


def written(suffix, code=made_up.CODE, **more):
    return list(files(Path(f"week{suffix}"), Assignment(2, 7, URL, language=code, **more)).values())


@pytest.mark.parametrize("columns", [False, True])
@pytest.mark.parametrize("suffix", [".html", ".xml"])
def test_no_english_is_left(suffix, columns):
    text = b"".join(written(suffix, columns=columns)).decode()
    words = re.sub(r"(?s)<style>.*?</style>|<!\[CDATA\[|<[^<>]*>|&\w+;", " ", text)
    assert set(re.findall("[a-z]{3,}", words)) <= {"gate", "course", "top"}  # W_gate, and a path


def test_the_numbers_are_the_same_and_the_links_keep_the_language():
    def items(code):
        return [each for group in reading.canvas(*written(".zip", code)).values() for each in group]

    for english, other in zip(items("en"), items(made_up.CODE), strict=True):
        assert (english.ask.tables, english.answer) == (other.ask.tables, other.answer)
        assert all("&lang=xx" in link for link in other.working.links)
        assert english.ask.text != other.ask.text


def test_a_sheet_in_a_longer_language_is_still_one_page(new_page):
    page = new_page()
    page.set_content(written(".html")[0].decode())
    assert page.locator("html").get_attribute("lang") == "en-XA"
    assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format="A4"))) == 2
