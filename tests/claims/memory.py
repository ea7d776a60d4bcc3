"""The verdict, against the table's cells, the chosen fact and the plot of every width."""

import re
from collections import Counter


def figures(text):
    """Its whole numbers, smallest first, since languages order them differently."""
    return sorted(int(each.replace(",", "")) for each in re.findall(r"\d+(?:,\d{3})*", text))


def sentences(shown, slot="verdict"):
    found = re.findall(r'data-says="([\w-]+)">([^<]*)', shown.pieces[f"html {slot}"])
    return {name: figures(text) for name, text in found}


def _check_silenced(said, unit, right, before):
    lost = sum(was > now for was, now in zip(before, right, strict=True))
    gained = sum(right) - sum(before) + lost
    assert said.pop("silenced") == sorted([unit, sum(right), len(right)])
    assert said.pop("gained", [0]) == [gained]
    if "some-shared" in said:
        shared, stated = said["some-shared"]
        assert 0 < shared < stated == lost
        return
    assert said in ([{"all-shared": [lost]}, {"lost": [lost]}] if lost else [{"none-lost": []}])


def _check_whole(shown, said, right):
    activation, width = shown.values["activation"], 8 * int(shown.values["expansion"])
    count, total = sum(right), len(right)
    assert said["all" if count == total else "some"] == sorted([width, *{count, total}])
    assert ("one-layer" in said) == (activation == "none" and count < total)
    if not (curve := shown.column("widths", activation)):
        return
    here = shown.column("widths", "width").index(width)
    assert curve[here] == count and shown.column("widths", "chosen") == curve
    if "one-layer" in said:
        assert max(curve) - min(curve) <= 1
    if "widen" in said:
        assert curve[here + 1] > count
    if "memorised" in said:
        assert said["memorised"] == [shown.column("widths", "unseen")[here]]
        assert said["memorised"][0] <= 1.25 * shown.column("widths", "commonest")[here] < count
    enough = {"enough": [8 * (curve.index(total) + 1)]} if total in curve else None
    assert sentences(shown, "widths") == (enough or {"never": [max(curve)]})


def check(shown):
    right, answers = shown.column("recalled"), shown.column("recalled", "answer")
    given, before = shown.column("recalled", "said"), shown.column("recalled", "before")
    assert right == [a == b for a, b in zip(answers, given, strict=True)]
    assert figures(shown.text("score")) == [sum(right), len(right)]
    assert sentences(shown, "controls")["commonest"] == [max(Counter(answers).values()), len(right)]

    units = shown.column("units")
    firing = [] if shown.values["activation"] == "none" else [sum(unit > 0 for unit in units)]
    assert figures(shown.text("firing")) == [*firing, 8 * int(shown.values["expansion"])]

    if shown.values["silence"] != "none":
        _check_silenced(sentences(shown), int(shown.values["silence"]), right, before)
        return
    chances = dict(zip(shown.column("chances", "answer"), shown.column("chances"), strict=True))
    assert chances[given[int(shown.values["fact"]) - 1]] == max(chances.values())
    assert right == before
    _check_whole(shown, sentences(shown), right)
