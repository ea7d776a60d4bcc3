"""The working adds up as printed, and the verdict tells of the numbers beside it."""

import html
import re
from fractions import Fraction
from math import prod

import numpy as np
from numpy.testing import assert_allclose

NUMBER = r"−?\d+(?:\.\d+)?"


def number(text):
    return Fraction(text.strip("() ").replace("−", "-"))


def plain(markup):
    text = html.unescape(re.sub(r"<[^>]*>", "", markup))
    return " ".join(text.translate(str.maketrans("₁₂₃₄₅₆₇₈", "12345678")).split())


def lines(shown, slot):
    """Each line of some working, without the activation's column."""
    markup = re.sub(r"<span>h. <b>.*?</p>", "</p>", shown.pieces[f"html {slot}"])
    return [plain(line) for line in re.findall(r'<p class="line"[^>]*>(.*?)</p>', markup)]


def results(shown, slot):
    """The number that ends each line, by what begins it."""
    found = {}
    for line in lines(shown, slot):
        found.setdefault(re.split(r" [=≈]|:", line)[0], []).append(float(number(line.split()[-1])))
    return found


def check_line(line):
    """With exact fractions, as on paper. False for a line that holds no arithmetic."""
    line = re.sub(r"(\(?−?[\d.]+\)?)²", r"\1×\1", line).replace("½", "0.5")
    *_, terms, sign, result = re.split(r" ([=≈]) |(?<=\d): ", line)
    if not re.fullmatch(r"[\d.()×+− ]+", terms):
        return False
    products = terms.replace(" − ", " + (−1)×").split(" + ")
    miss = abs(sum(prod(map(number, each.split("×"))) for each in products) - number(result))
    decimals = len(result.partition(".")[2])
    allowed = Fraction(1, 2 * 10**decimals) if sign == "≈" else 0
    assert miss <= allowed + (1 + abs(number(result))) / 10**10, line
    return True


def rows_in(text):
    rows = re.findall(rf"\(({NUMBER}(?:, {NUMBER})+)\)", text)
    return [[float(number(each)) for each in row.split(", ")] for row in rows]


def check(shown):
    assert all(map(check_line, lines(shown, "forward") + lines(shown, "merged")))
    for line in lines(shown, "loss") + lines(shown, "gradients"):
        check_line(line)

    close = {"atol": 0.00051, "rtol": 1e-10}
    output, other = shown.column("output"), shown.column("output", "other")
    forward, pre = results(shown, "forward"), shown.column("hidden", "pre")
    assert_allclose(forward["y1"] + forward["y2"], output, **close)
    assert_allclose([forward[f"z{unit + 1}"][0] for unit in range(len(pre))], pre, **close)

    verdict = shown.text("verdict")
    said = rows_in(verdict)
    two, one = (output, other) if shown.values["layers"] == "2" else (other, output)
    if verdict.startswith("Mean squared error"):
        error = float(number(re.search(NUMBER, verdict)[0]))
        assert_allclose(np.mean(np.subtract(*said) ** 2), error, atol=0.002, rtol=0.002)
        assert ("beats" in verdict) == (error < 0.25)
        return
    assert_allclose(said[0], two, **close)
    if "Different" in verdict or "is off" in verdict or "collapse" in verdict:
        assert_allclose(said[1], one, **close)
    if "agree" in verdict or "Different" in verdict:
        assert ("agree" in verdict) == np.allclose(two, one, rtol=1e-12, atol=1e-9)
        assert ("collapse" in verdict) == (shown.values["activation"] == "none")
    elif pre[0]:
        assert ("is on." in verdict, "is off." in verdict) == (pre[0] > 0, pre[0] < 0)
