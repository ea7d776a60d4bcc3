"""Every language is whole and up to date, says what the English says, and shows its numbers."""

import json
import random
import re
import shutil
from html.parser import HTMLParser
from importlib import import_module

import pytest

from ffn_widget.cli import catalogues
from ffn_widget.common import language
from ffn_widget.common.errors import InputError
from ffn_widget.lesson.answers import Lesson
from ffn_widget.live.visit import Visit
from ffn_widget.ui import markup
from ffn_widget.views import VIEWS, Course
from tests import made_up
from tests.helpers import Shown
from tests.states import any_state

LESSON = Lesson(Course(models=[]))
TRANSLATED = list(language.languages())[1:]
# Names, which are the same in every language.
NAMES = re.compile(
    r"\b(tanh-Ge?(EL|GL)U|[A-Z]\w*[A-Z\d]\w*|tanh|softmax|Adam|Llama|Gemma|Mixtral|Pythia|Mistral"
    r"|Phi|Kimi|Scout|Maverick|mini|gpt-oss|small|base|Flash|config\.json|\w+_\w+)\b"
)


def states(view, count):
    chance = random.Random(view)
    return [{}, *(any_state(LESSON.view(view), chance) for _ in range(count))]


def test_spanish_and_chinese_ship():
    assert {"es", "zh"} <= set(TRANSLATED)


@pytest.mark.parametrize("code", TRANSLATED)
def test_no_translation_is_missing_or_outdated_or_has_other_values(code):
    assert list(catalogues.faults(code)) == []


@pytest.mark.parametrize(
    ("file", "old", "new", "fault"),
    [
        ("messages.po", "%(count)s palabras", "%(most)s palabras", "it lacks %(count)s"),
        ("messages.po", 'msgid "Show the numbers"', 'msgid "Show numbers"', "not translated"),
        ("views/collapse/prose.md", "<!-- from ", "<!-- from 0", "translate today's"),
        ("views/collapse/prose.md", "layers=1", "layers=2", "it lacks"),
    ],
)
def test_such_a_fault_would_be_found(monkeypatch, tmp_path, file, old, new, fault):
    catalogues.originals()
    path = shutil.copytree(language.FOLDER / "es", tmp_path / "es") / file
    path.write_text(path.read_text("utf-8").replace(old, new), encoding="utf-8")
    monkeypatch.setattr(language, "FOLDER", tmp_path)
    assert any(fault in each for each in catalogues.faults("es"))


@pytest.mark.parametrize("view", VIEWS)
def test_in_each_language_the_numbers_are_the_same_and_the_claims_hold(view):
    check = import_module(f"tests.claims.{view}").check

    def essence(shown):
        drawn = {
            k: v for k, v in shown.pieces.items() if not re.search(r"[a-zA-Z一-鿿]{2}", str(v))
        }
        chosen = {k: shown.says(k[5:]) for k in shown.pieces if k.startswith("html ")}
        return shown.values, {k: v for k, v in drawn.items() if k.startswith("data ")}, chosen

    for state in states(view, 1 if view == "training" else 4):
        values, drawn, chosen = essence(Shown(view, LESSON, **state))
        for code in TRANSLATED:
            with language.using(code):
                check(shown := Shown(view, LESSON, **state))
            assert (shown.values, essence(shown)[2]) == (values, chosen), (code, state)
            assert {slot: shown.pieces[slot] for slot in drawn} == drawn, (code, state)


def test_spanish_parts_thousands_with_a_space_and_never_with_a_comma():
    with language.using("es"):
        shown = Shown("collapse", LESSON, expansion=8, seed=10**7)
        assert "999\u202f999" in shown.errors["seed"]
        assert "1\u202f096" in "".join(shown.reply["parts"])
    for path in (language.FOLDER / "es").rglob("*.*"):
        written = re.sub(r"(?m)^msgid.*|\]\([^)]*\)", "", path.read_text("utf-8"))
        assert re.findall(r"\d,\d{3}\b", written) == [], path


def test_two_visitors_each_get_their_own_language_and_python_stays_english():
    def refusal(code):
        message = {"view": "collapse", "changes": {"expansion": "9"}, "language": code}
        return Visit(LESSON).answer(message)["errors"]["expansion"]["message"]

    spanish, chinese, english = map(refusal, ("ES-mx", "zh", "en"))
    assert len({spanish, chinese, english}) == 3 and refusal("es") == spanish
    with pytest.raises(InputError, match=re.escape(english)):
        LESSON.checked([LESSON.view("collapse")], {"expansion": "9"})


class Words(HTMLParser):
    """What is read or heard, but for code, equations, and what a learner or a model wrote."""

    QUOTED = ("bdi", "code", "pre", "math", "script", "style")

    def __init__(self, markup):
        super().__init__()
        self.found, self.quoting = [], []
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag in self.QUOTED or given.get("translate") == "no" or tag in self.quoting[-1:]:
            self.quoting.append(tag)
        self.found += [given.get(name) or "" for name in ("aria-label", "title", "alt")]
        self.found += [label for _, label in json.loads(given.get("data-columns", "[]"))]

    def handle_endtag(self, tag):
        if tag in self.quoting[-1:]:
            self.quoting.pop()

    def handle_data(self, text):
        self.found += [text] * (not self.quoting)


def english_in(*markups):
    texts = (text for each in markups for text in Words(each).found)
    return {text.strip() for text in texts if re.search("[A-Za-z]{3}", NAMES.sub("", text))}


def drawn_text(node, shown, is_text=False):
    """What Bokeh writes: names of axes, ticks and categories, tooltips, and columns of labels."""
    if isinstance(node, str) and is_text and node not in shown.values.get("sentence", "").split():
        yield re.sub(r"[@$]\w+(\{.*?\})?", "", node)
    elif isinstance(node, list):
        for each in node:
            yield from drawn_text(each, shown, is_text)
    elif isinstance(node, dict):
        for key, each in node.items():
            if is_text and key == "field":
                each = [v for k, v in shown.pieces.items() if re.fullmatch(f"data .* {each}", k)]
            written = key in ("axis_label", "tooltips", "major_label_overrides", "text")
            written |= node.get("name") == "FactorRange" and key == "attributes"
            yield from drawn_text(each, shown, written or (is_text and key != "type"))


@pytest.fixture(scope="module")
def in_made_up(tmp_path_factory):
    made_up.install(folder := tmp_path_factory.mktemp("languages"))
    with pytest.MonkeyPatch.context() as patch, language.using(made_up.CODE):
        patch.setattr(language, "FOLDER", folder)
        patch.setattr(markup, "prose", lambda *_, **facts: "")  # Whole files are checked above.
        language.languages.cache_clear()
        yield
    language.languages.cache_clear()


@pytest.mark.parametrize("view", VIEWS)
def test_no_text_of_a_view_was_left_unmarked(in_made_up, view):
    found = set()
    for state in states(view, 3 if view == "training" else 12):
        shown = Shown(view, LESSON, **state)
        shell = shown.reply["shell"]
        found |= english_in(*(v for slot, v in shown.pieces.items() if slot.startswith("html ")))
        found |= english_in(*drawn_text(shell["plots"], shown))
    found |= english_in(shell["html"])
    assert found == set()


def test_no_text_of_the_page_was_left_unmarked(in_made_up):
    assert english_in("<p>Left <b>óúţ</b></p>") == {"Left"}
    assert english_in(LESSON.body()) == {"English"}
