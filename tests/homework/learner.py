"""A learner who sees only a question's words and tables, and has no NumPy and no core.

`solve(ask)` is their answer. `solve(ask, slip)` is their answer if they do what a piece of
feedback says that they did.
"""

import re

PLACES = {"first": 0, "second": 1}


def times(row, matrix):
    return [sum(a * b for a, b in zip(row, column, strict=True)) for column in flip(matrix)]


def plus(a, b, sign=1):
    return [p + sign * q for p, q in zip(a, b, strict=True)]


def flip(matrix):
    return list(zip(*matrix, strict=True))


def as_rows(ask):
    """The tables for row vectors. A question for columns has a matrix on the left of x."""
    turn = flip if re.search(r"W₁?x", ask.text) else list
    return {name: [list(row) for row in turn(table)] for name, table in ask.tables.items()}


def solve(ask, slip=""):
    if "parameters" in ask.text:
        return _parameters(ask.text, slip)
    tables = as_rows(ask)
    w1, w2 = tables["W₁"], tables["W₂"]
    if place := re.search(r"entry of W in row (\d), column (\d)", ask.text):
        i, j = (int(n) - 1 for n in place.groups()[:: -1 if "y = Wx" in ask.text else 1])
        if "the two entries at that place" in slip:
            return w1[i][j] * w2[i][j]
        return times(w1[j], w2)[i] if "swap the row" in slip else times(w1[i], w2)[j]

    i = PLACES[re.search(r"(first|second) entry", ask.text)[1]]
    [b1], [b2] = tables["b₁"], tables.get("b₂", [[0, 0]])
    b1 = [0] * len(b1) if re.search("out (the bias b₁|both)", slip) else b1
    b2 = [0] * len(b2) if re.search("out (the bias b₂|both)", slip) else b2
    w1 = flip(w1) if re.match("transpose (W₁|both)", slip) else w1
    w2 = flip(w2) if re.match("transpose (W₂|both)", slip) else w2
    if "entry of b?" in ask.text:
        if slip.startswith("add b₁ to b₂"):
            return plus(b1, b2)[i]
        return plus(times(b1, w1 if "through W₁" in slip else w2), b2)[i]

    [x] = tables["x"]
    pre = plus(times(x, w1), b1)
    slopes = [1 if value > 0 or slip == "leave out ReLU" else 0 for value in pre]
    y = plus(times([s * value for s, value in zip(slopes, pre, strict=True)], w2), b2)
    if "the gap" in ask.text:
        w = [times(row, w2) for row in w1]
        m = times(x, flip(w) if slip == "transpose the merged weights" else w)
        m = m if "merged layer’s bias" in slip else plus(m, times(b1, w2))
        return m[i] - y[i] if slip == "subtract y from m" else y[i] - m[i]
    if "∂L/∂x" not in ask.text:
        return y[i]

    [t] = tables["t"]
    back = list if "without transposing" in slip else flip
    d_hidden = times(plus(t, y, -1) if "from t − y" in slip else plus(y, t, -1), back(w2))
    slopes = [1] * len(pre) if "slope" in slip else slopes
    return times([s * d for s, d in zip(slopes, d_hidden, strict=True)], back(w1))[i]


def _parameters(text, slip):
    d = int(re.search(r"d = (\d+)", text)[1])
    width, gated_width = map(int, re.findall(r"(\d+) hidden units", text))
    plain = 2 * d * width
    plain += 0 if re.search("out (the bias b₁|both)", slip) else width
    plain += 0 if re.search("out (the bias b₂|both)", slip) else d
    gated = (2 if "two matrices" in slip else 3) * d * gated_width
    return gated + (2 * gated_width + d if "gated FFN biases" in slip else 0) - plain
