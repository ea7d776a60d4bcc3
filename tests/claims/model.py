"""The model view's verdict, against the tables beside it."""

import html
import re

_ROW = r'<th scope="row">(.*?)</th><td>([\d.]+)%</td><td>(.*?)</td>'


def _markup(shown, slot):
    return shown.pieces[f"html {slot}"].replace("&lt;0.1%", "0.0%")


def rows(shown):
    """Each control's kind, prompt, word, and percentages before and after."""
    found = []
    for kind, body in re.findall(r'data-kind="(\w+)">(.*?)</tbody>', _markup(shown, "controls")):
        for label, before, cell in re.findall(_ROW, body):
            text, word = map(html.unescape, re.findall(r"<bdi>(.*?)</bdi>", label) or ["", ""])
            after = float(re.search(r"[\d.]+", cell)[0]) if cell else None
            ignored = "too unlikely" in label
            found.append(("ignored" if ignored else kind, text, word, float(before), after))
            if cell and not ignored:
                assert ("↓" in cell) == (0 < float(before) >= 2 * after)
    return found


def likeliest(shown, slot):
    pairs = re.findall(r"<bdi>(.*?)</bdi>.*?<td>([\d.]+)%", _markup(shown, slot))
    return [(html.unescape(word), float(percent)) for word, percent in pairs]


def check(shown):
    verdict, controls = shown.text("verdict").replace("<0.1%", "0.0%"), rows(shown)
    (word, before), *_ = likeliest(shown, "before")
    leaders = likeliest(shown, "after")
    if shown.values["silence"] == "0" and shown.values["swap"] == "trained":
        assert f"predicts “{word}”, at {before}%" in verdict
        assert all(row[4] is None for row in controls)
        return

    after = float(re.match(rf"“{re.escape(word)}” goes from {before}% to ([\d.]+)%", verdict)[1])
    assert after == dict(leaders)[word] if word in dict(leaders) else after <= leaders[-1][1]
    leads = "It still leads" if leaders[0][0] == word else "“{}” leads, at {}%".format(*leaders[0])
    assert leads in verdict

    def halved(kind):
        return [2 * new <= old for k, _, _, old, new in controls if k == kind]

    harmed = [
        f"“{its_word}” from {old}% to {new}%"
        for kind, _, its_word, old, new in controls
        if kind in ("others", "unrelated") and not old / 2 < new < 2 * old
    ]
    falls, survives = 2 * after <= before, not all(halved("reworded"))
    clean = falls and not (harmed or survives or any(halved("random")))
    tested = all(halved(kind) for kind in ("reworded", "others", "unrelated"))
    assert ("does not remove it" in verdict) == (not falls)
    assert any(each in verdict for each in harmed) == bool(harmed)
    assert ("eworded, “" in verdict) == (falls and survives)
    assert ("is not specific" in verdict) == (falls and not clean)
    assert ("The edit is specific" in verdict) == (clean and tested)
    assert ("still open" in verdict) == (clean and not tested)
    assert bool(halved("random")) == (shown.values["silence"] != "0")
