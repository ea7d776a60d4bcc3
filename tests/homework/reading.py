"""Homework files read back with the standard library's parsers, and none of the product's code."""

import io
import re
import zipfile
from dataclasses import dataclass, field
from html.parser import HTMLParser
from xml.etree import ElementTree


class Html(HTMLParser):
    """What a reader gets from some HTML: its words, its captioned tables and its links."""

    def __init__(self, html):
        super().__init__()
        self.text, self.tables, self.links, self.tags, self._tag = "", {}, [], set(), None
        self.feed(html)
        self.close()
        self.text = " ".join(self.text.split())

    def handle_starttag(self, tag, attributes):
        self._tag = tag
        self.tags.add(tag)
        if tag == "a":
            self.links.append(dict(attributes)["href"])
        elif tag == "tr":
            self._table.append([])

    def handle_endtag(self, tag):
        self._tag = None

    def handle_data(self, data):
        if self._tag == "caption":
            self._table = self.tables[data] = []
        elif self._tag == "td":
            self._table[-1].append(whole(data))
        else:
            self.text += data


def whole(text):
    return int(text.replace("−", "-"))


def slips_in(text):
    return {how: whole(n) for n, how in re.findall(r"You get (\S+) if you (.*?)\.", text)}


@dataclass
class Item:
    ask: Html
    working: Html = None
    answer: float = None
    slips: dict = field(default_factory=dict)  # what a learner did, and the number that gives
    choices: list = field(default_factory=list)  # (text, is it right, feedback)


def moodle(data):
    """The items of each category."""
    categories = {}
    for question in ElementTree.fromstring(data):
        if question.get("type") == "category":
            items = categories.setdefault(question.findtext("category/text"), [])
            continue
        items.append(item := Item(Html(question.findtext("questiontext/text"))))
        item.working = Html(question.findtext("generalfeedback/text", ""))
        for answer in question.iter("answer"):
            text, feedback = answer.findtext("text"), Html(answer.findtext("feedback/text", ""))
            right = {"100": True, "0": False}[answer.get("fraction")]
            if question.get("type") == "multichoice":
                item.choices.append((Html(text), right, feedback))
            elif right:
                assert item.answer is None and answer.findtext("tolerance") == "0"
                item.answer = float(text)
            else:
                assert list(slips_in(feedback.text).values()) == [float(text)]
                item.slips |= slips_in(feedback.text)
    return categories


def canvas(data):
    """The items of each group that one is drawn from, and under None those that everyone gets."""
    package = zipfile.ZipFile(io.BytesIO(data))
    manifest = ElementTree.fromstring(package.read("imsmanifest.xml"))
    name = manifest.find(".//{*}resource[@type='imsqti_xmlv1p2']/{*}file").get("href")
    root = ElementTree.fromstring(package.read(name)).find("{*}assessment/{*}section")
    groups = {}
    for section in root.findall("{*}section"):
        assert section.findtext(".//{*}selection_number") == "1"
        groups[section.get("title")] = [_qti_item(item) for item in section.findall("{*}item")]
    if for_everyone := root.findall("{*}item"):
        groups[None] = [_qti_item(item) for item in for_everyone]
    return groups


def _qti_item(node):
    def feedback(name):
        return Html(node.findtext(f"{{*}}itemfeedback[@ident='{name}']//{{*}}mattext", ""))

    item = Item(Html(node.findtext("{*}presentation//{*}mattext")), feedback("general_fb"))
    [scoring] = node.findall(".//{*}setvar/..")
    right = scoring.findtext(".//{*}varequal")
    for label in node.findall(".//{*}render_choice/{*}response_label"):
        name, text = label.get("ident"), Html(label.findtext(".//{*}mattext"))
        item.choices.append((text, name == right, feedback(f"{name}_fb")))
    if not item.choices:
        assert scoring.findtext(".//{*}vargte") == right == scoring.findtext(".//{*}varlte")
        item.answer, item.slips = float(right), slips_in(feedback("general_incorrect_fb").text)
    return item


def paper(sheets, key):
    """The six problems' items, with the answers from the key's table."""
    asks = re.findall(r'<section class="problem">(.*?)</section>', sheets.decode(), re.DOTALL)
    workings = [Html(each) for each in re.findall("<section>(.*?)</section>", key.decode(), re.S)]
    answers = re.findall("<td>(.*?)</td>", key.decode())
    items = [
        Item(Html(ask), working, whole(answer), slips_in(working.text))
        for ask, working, answer in zip(asks, workings, answers, strict=True)
    ]
    return {number: items[number::6] for number in range(6)}
