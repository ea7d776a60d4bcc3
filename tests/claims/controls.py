"""The table of an edit and its controls, and what a verdict may say of it."""

import html
import re

_ROW = r'<th scope="row">(.*?)</th> ?<td>([\d.]+)%</td> ?<td>(.*?)</td>'
FINDINGS = {"broad", "wording", "random", "untested", "specific"}


def markup(shown, slot):
    return shown.pieces[f"html {slot}"].replace("&lt;0.1%", "0.0%")


def percents(text):
    return [float(each) for each in re.findall(r"([\d.]+)%", text)]


def table(shown):
    """Each line's kind, prompt, word, percentages before and after, and arrow."""
    found = []
    for kind, body in re.findall(r'data-kind="(\w+)">(.*?)</tbody>', markup(shown, "controls")):
        for label, before, cell in re.findall(_ROW, body):
            text, word = map(html.unescape, re.findall(r"<bdi>(.*?)</bdi>", label) or ["", ""])
            after, arrow = next(iter(percents(cell)), None), "".join(re.findall("[↑↓]", cell))
            is_ignored = "data-ignored" in label
            found.append(
                ("ignored" if is_ignored else kind, text, word, float(before), after, arrow)
            )
    return found


def sentence(shown, name):
    """The verdict from this sentence's start to the next one's."""
    parts = markup(shown, "verdict").split("data-says=")
    return html.unescape(next(part for part in parts if part.startswith(f'"{name}"')))


def tenths(percent):
    return round(10 * percent)


def check_judgement(shown, works, disturbs):
    """The two rules take tenths of a percent, before and after. Gives whether the edit worked."""
    lines, says = table(shown), shown.says("verdict")
    (_, _, word, before, after, _), moved = lines[0], {}
    assert f'data-word="{word}"' in sentence(shown, "change")
    assert sorted(percents(sentence(shown, "change"))) == sorted([before, after])
    for line in lines:
        kind, _, _, old, new, arrow = line
        rule = disturbs if kind in ("others", "unrelated") else works
        moved[line] = kind != "ignored" and rule(tenths(old), tenths(new))
        assert arrow == ("↑" if new > old else "↓") * moved[line]

    def of(*kinds):
        return [line for line in lines if line[0] in kinds]

    bystanders = of("others", "unrelated")
    harmed = [line for line in bystanders if moved[line]]
    failed = [line for line in of("reworded") if not moved[line]]
    tested = all(of(kind) for kind in ("reworded", "others", "unrelated", "random"))
    if not moved[lines[0]] or "unnamed" in says:
        expected, named = set(), harmed
    elif harmed or failed:
        expected, named = {*["broad"] * bool(harmed), *["wording"] * bool(failed)}, harmed or failed
    elif any(moved[line] for line in of("random")):
        expected, named = {"random"}, []
    else:
        expected, named = {"specific" if tested else "untested"}, bystanders * tested
    assert says & FINDINGS == expected
    if not says & {"unnamed", "alike"}:
        assert ("control" in says) == bool(named)
    if "control" in says:
        said = sentence(shown, "control")
        [line, *_] = (line for line in named if f'data-prompt="{line[1]}"' in said)
        assert line[2] in said and sorted(percents(said)[-2:]) == sorted(line[3:5])
        if line in bystanders:
            gaps = [abs(tenths(new) - tenths(old)) for _, _, _, old, new, _ in (line, *named)]
            assert gaps[0] == max(gaps)
    return moved[lines[0]]
