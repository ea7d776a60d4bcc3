"""The table of an edit and its controls, and what a verdict may say of it."""

import html
import re
from typing import NamedTuple

_ROW = r'<th scope="row"(.*?)</th> ?<td>([\d.]+)%</td> ?<td>(.*?)</td>'
FINDINGS = {"broad", "wording", "random", "untested", "specific"}


class Line(NamedTuple):
    kind: str
    text: str
    word: str
    before: float  # in percent
    after: float | None
    arrow: str
    is_further: bool  # It shows another word than the one that its prompt follows.
    takes_lead: bool

    @property
    def tenths(self):
        return tenths(self.before), tenths(self.after)

    @property
    def gain(self):
        return tenths(self.after) - tenths(self.before)


def markup(shown, slot):
    return shown.pieces[f"html {slot}"].replace("&lt;0.1%", "0.0%")


def percents(text):
    return [float(each) for each in re.findall(r"([\d.]+)%", text)]


def table(shown):
    found = []
    for kind, body in re.findall(r'data-kind="(\w+)">(.*?)</tbody>', markup(shown, "controls")):
        for label, before, cell in re.findall(_ROW, body):
            named = ["", ""] if kind == "random" else re.findall(r"<bdi>(.*?)</bdi>", label)
            text, word = map(html.unescape, named)
            after, arrow = next(iter(percents(cell)), None), "".join(re.findall("[↑↓]", cell))
            marks = "data-moved" in label, "data-leads" in label
            name = "ignored" if "data-ignored" in label else kind
            found.append(Line(name, text, word, float(before), after, arrow, *marks))
    return found


def sentence(shown, name):
    """The verdict from this sentence's start to the next one's."""
    parts = markup(shown, "verdict").split("data-says=")
    return html.unescape(next(part for part in parts if part.startswith(f'"{name}"')))


def tenths(percent):
    return round(10 * percent)


def check_judgement(shown, works, moves_far):
    """The two rules take tenths of a percent, before and after. Gives whether the edit worked."""
    lines, says = table(shown), shown.says("verdict")
    edited, moved = lines[0], {}
    assert f'data-word="{edited.word}"' in sentence(shown, "change")
    assert sorted(percents(sentence(shown, "change"))) == sorted([edited.before, edited.after])
    for line in lines:
        if line.kind in ("others", "unrelated"):
            is_large = not line.is_further or abs(line.gain) >= 20
            moved[line] = line.takes_lead or (is_large and moves_far(*line.tenths))
        else:
            moved[line] = line.kind != "ignored" and works(*line.tenths)
        assert line.arrow == ("↑" if line.gain >= 0 else "↓") * moved[line]

    def of(*kinds):
        return [line for line in lines if line.kind in kinds]

    others = of("others", "unrelated")
    harmed = [line for line in others if moved[line]]
    leaks = [line for line in harmed if line.word == edited.word and line.gain >= 50]
    failed = [line for line in of("reworded") if not moved[line]]
    tested = all(of(kind) for kind in ("reworded", "others", "unrelated", "random"))
    if not moved[edited] or "unnamed" in says:
        expected, named = set(), leaks or harmed
    elif harmed or failed:
        expected = {*["broad"] * bool(harmed), *["wording"] * bool(failed)}
        named = leaks or harmed or failed
    elif any(moved[line] for line in of("random")):
        expected, named = {"random"}, []
    else:
        expected, named = {"specific" if tested else "untested"}, others * tested
    assert says & FINDINGS == expected
    if not says & {"unnamed", "spelling", "alike"}:
        assert ("control" in says) == bool(named)
    if "control" in says:
        said = sentence(shown, "control")
        [line, *_] = (
            line
            for line in named
            if f'data-prompt="{line.text}"' in said
            and line.word in said
            and sorted(percents(said)[-2:]) == sorted([line.before, line.after])
        )
        assert line not in others or abs(line.gain) == max(abs(each.gain) for each in named)
    return moved[edited]
