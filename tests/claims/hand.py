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
    *_, terms, sign, result = re.split(r" ([=≈]) |: ", line)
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


def named_rows(shown, slot):
    found = re.findall(r'data-row="(\w+)">([^<]*)', shown.pieces[f"html {slot}"])
    return {
        name: [float(number(each)) for each in re.findall(NUMBER, text)] for name, text in found
    }


def check(shown):
    assert all(map(check_line, lines(shown, "forward") + lines(shown, "merged")))
    for line in lines(shown, "loss") + lines(shown, "gradients"):
        check_line(line)

    close = {"atol": 0.00051, "rtol": 1e-10}
    output, other = shown.column("output"), shown.column("output", "other")
    forward, pre = results(shown, "forward"), shown.column("hidden", "pre")
    assert_allclose(forward["y1"] + forward["y2"], output, **close)
    assert_allclose([forward[f"z{unit + 1}"][0] for unit in range(len(pre))], pre, **close)

    two, one = (output, other) if shown.values["layers"] == "2" else (other, output)
    gap = named_rows(shown, "gap")
    assert_allclose(
        [gap["two"], gap["one"], gap["difference"]], [two, one, np.subtract(two, one)], **close
    )

    (said,), rows = shown.says(), named_rows(shown, "verdict")
    if shown.values["preset"] == "challenge":
        error = float(number(re.search(r"data-error>. ([^<]*)", shown.pieces["html verdict"])[1]))
        misses = np.subtract(rows["outputs"], rows["wanted"])
        assert_allclose(np.mean(misses**2), error, atol=0.002, rtol=0.002)
        assert (said == "beaten") == (error < 0.25)
    elif said in ("misses", "nothing-to-learn"):
        target = [float(each) for each in shown.values["target"].split(",")]
        assert_allclose([rows["output"], rows.get("target", output)], [output, target], **close)
        if said == "misses":
            loss = number(re.search(r"data-loss>. ([^<]*)", shown.pieces["html verdict"])[1])
            assert_allclose(float(loss), np.sum(np.subtract(output, target) ** 2) / 2, **close)
    elif shown.values["preset"] == "fact":
        given = [rows[corner][0] for corner in "0123"]
        assert (said == "kept") == (given == [0, 0, 0, 1])
        assert_allclose(given[int(shown.values["point"])], output[0], **close)
    else:
        assert_allclose([rows["two"], rows.get("one", one)], [two, one], **close)
        _check_comparison(shown, said, np.allclose(two, one, rtol=1e-12, atol=1e-9))


def _check_comparison(shown, said, are_equal):
    if said in ("on", "off", "on-the-line"):
        (pre,) = shown.column("hidden", "pre")
        assert not pre or said == ("on" if pre > 0 else "off")
    else:
        assert (said != "different") == are_equal
        assert (said == "collapses") == (shown.values["activation"] == "none")
