"""Rows and matrices of numbers, as people type and paste them. What is ambiguous is refused."""

import re
import unicodedata
from itertools import zip_longest

from ffn_widget.common.errors import InputError, quoted
from ffn_widget.common.language import _, grouped
from ffn_widget.reading.data_frames import without_labels
from ffn_widget.reading.pasted import clean_lines

MAX_ROW_CHARACTERS = 1000
MAX_MATRIX_CHARACTERS = 4000
MAX_ENTRY = 1000

_UNSIGNED = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_NUMBER = re.compile(rf"([-+]?{_UNSIGNED})(?:/([-+]?{_UNSIGNED}))?")
_DECIMAL_COMMA = re.compile(r"[-+]?\d+,\d+([eE][-+]?\d+)?")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?(?!\d)")
# Python prints these around numbers: x = tensor([…], dtype=…, grad_fn=<…>), np.float64(…).
_NAME = re.compile(r"^\s*[^\W\d][\w.]*\s*[=:]")
_OPTION = re.compile(r",\s*(dtype|device|grad_fn|requires_grad|shape)\s*=(\([^)]*\)|[^,)]*)")
_SCALAR = re.compile(r"\b(?:\w+\.)*(?:(?:float|u?int)\d*|tensor)\(([^][(),]*)\)")
_CONTAINER = re.compile(
    r"\b(\w+\.)*((as_?)?(array|\w*tensor)|matrix|parameter|list|tuple|c)(?=\()", re.IGNORECASE
)
_CALL = re.compile(r"(?<![\w.])[\w.]+[(\[][^)\]]*[)\]]?")
_INNERMOST = re.compile(r"[\[({]([^][(){}]*)[])}]")
_BRACKETS = re.compile(r"[][(){}]")
_GAP = re.compile(r"[^\s,;] *([,;\t]) *\1[ \t,;]*[^\s,;]")  # an empty cell between two others
_SIGNS = str.maketrans(dict.fromkeys("−–—‐‑", "-") | {"⁄": "/", "'": '"', "&": "\t"})


class WrongLength(InputError):
    """A row of good numbers, but too many or too few."""

    def __init__(self, size: int, found: str) -> None:
        super().__init__(_("A row needs %(size)s numbers.", size=size) + " " + found)
        self.found = found


def parse_row(text: str, size: int) -> list[float]:
    """So many numbers, whether they stand in a row, in a column or on several lines."""
    if len(text) > MAX_ROW_CHARACTERS:
        raise InputError(
            _(
                "A row is %(size)s numbers, in at most %(most)s characters.",
                size=size,
                most=grouped(MAX_ROW_CHARACTERS),
            )
        )
    if _GAP.search(text := _unwrapped(text)):
        raise _empty_cell()
    line = " ".join(_BRACKETS.sub(" ", text).split("\n"))
    (cells,), note = _cells([line])
    row = [_number(cell) for cell in cells if cell]
    if len(row) != size:
        raise WrongLength(size, _("This has %(count)s.", count=len(row)) + note)
    return row


def parse_matrix(text: str) -> list[list[float]]:
    """Rows of equal length, parted by brackets, or else by line ends, or else by semicolons."""
    if len(text) > MAX_MATRIX_CHARACTERS:
        raise InputError(
            _("A matrix can have at most %(most)s characters.", most=grouped(MAX_MATRIX_CHARACTERS))
        )
    lines = _rows(_unwrapped(text))
    grid, note = _cells(lines)
    numbers = [[_number(cell) if cell else None for cell in cells] for cells in grid if any(cells)]
    rows = [[number for number in row if number is not None] for row in numbers]
    if not rows:
        raise InputError(_("This holds no numbers. Type them like 1, -2; 0.5, 1/3."))
    for place, row in enumerate(rows, start=1):
        if len(row) != len(rows[0]):
            raise InputError(
                _(
                    "The rows differ in length: row 1 has %(first)s, and row %(place)s has "
                    "%(count)s.",
                    first=len(rows[0]),
                    place=place,
                    count=len(row),
                )
                + note
            )
    # A spreadsheet may have an empty column, but one row cannot show that it is one.
    holes = any(None in column and set(column) != {None} for column in zip_longest(*numbers))
    if holes or (len(rows) == 1 and any(map(_GAP.search, lines))):
        raise _empty_cell()
    for line in lines:  # A row's length is not known here, so it cannot settle "0,5, 1,5".
        parts = re.split(r",\s+", line.strip())
        if len(parts) > 1 and (odd := next(filter(_DECIMAL_COMMA.fullmatch, parts), None)):
            raise InputError(
                _(
                    "The comma in %(text)s could mark decimals, or part two numbers. Write decimals"
                    " with a point.",
                    text=quoted(odd),
                )
            )
    return rows


def _unwrapped(text: str) -> str:
    """Numbers, separators and brackets, without the headings and the code around them."""
    # In a link, 0,5 is two numbers. Pasted text is told from that by its line end.
    if text.endswith("\n") and _DECIMAL_COMMA.fullmatch(pair := text.strip().replace("−", "-")):
        raise InputError(
            _(
                "%(text)s could be one number or two. Write %(number)s for one, or put a space "
                "after the comma.",
                text=quoted(pair),
                number=pair.replace(",", ".")[:40],
            )
        )
    # Normalising every character would turn 2² into 22, and 1½ into 11/2.
    text = "".join(
        unicodedata.normalize("NFKC", c) if unicodedata.category(c) != "No" else c for c in text
    )
    lines = clean_lines(text.translate(_SIGNS))
    lines = without_labels([line for line in lines if line.strip() and not line.startswith("# ")])
    while len(lines) > 1 and _is_heading(lines[0]):
        lines = lines[1:]
    text = re.sub(r"\\(begin|end)\{\w*matrix\}", "", "\n".join(lines)).replace("\\\\", "\n")
    text = _CONTAINER.sub("", _SCALAR.sub(r"\1", _OPTION.sub("", _NAME.sub("", text))))
    if call := _CALL.search(text):
        raise _not_a_number(call[0])
    # Accountants bracket a negative number. With nothing else about, (1,2) is a pair.
    alone = not re.search(r"\d", _INNERMOST.sub("", text))
    if bracketed := re.search(r"\(\d+\.?\d*\)" if alone else r"\(\d+[.,]?\d*\)", text):
        raise InputError(
            _(
                "%(text)s could be negative. Use a minus sign, or no brackets.",
                text=quoted(bracketed[0]),
            )
        )
    if text.count('"') == 2 and text.strip()[0] == text.strip()[-1] == '"':
        return text.replace('"', "")
    return re.sub(r'"([^"]*)"', _unquoted, re.sub(r" ?/ ?", "/", text))


def _is_heading(line: str) -> bool:
    """Words above a spreadsheet's numbers. `nan` and `inf` are bad numbers, not headings."""
    cells = [cell.strip(' "') for cell in re.split(r"[\t,;]", line)]
    named = re.compile(r"(?!(nan|inf|infinity)\b)[^\W\d¼-¾⅐-⅞]([^[(=]| \(.*\)$)*", re.I)
    return all(named.fullmatch(cell) for cell in cells if cell) and not re.search(r": *-?\d", line)


def _unquoted(found: re.Match[str]) -> str:
    """Quotes hold one cell, so a comma in them is no separator."""
    cell = found[1].strip()
    if _THOUSANDS.fullmatch(cell):
        raise _thousands(cell)
    if _DECIMAL_COMMA.fullmatch(cell):
        return cell.replace(",", ".")
    if cell:
        _number(cell)
    return cell


def _rows(text: str) -> list[str]:
    groups = _INNERMOST.findall(text)
    nested = len(groups) > 1 or re.match(r"\s*\(?\[\s*\[", text)
    if nested and not re.search(r"[^][(){}\s,;]", _INNERMOST.sub("", text)):
        return [" ".join(group.split()) for group in groups]  # NumPy wraps a long row
    lines = [line for line in _BRACKETS.sub(" ", text).split("\n") if line.strip()]
    return lines[0].split(";") if len(lines) == 1 else lines


def _cells(lines: list[str]) -> tuple[list[list[str]], str]:
    """Commas separate numbers, unless something else does that and they stand between digits."""
    fields = [re.findall(r"[^\s;]+", line) for line in lines]
    with_comma = [field for row in fields for field in row if "," in field]
    note = ""
    if with_comma and any(len(row) > 1 for row in fields):
        thousands = [found[0] for field in with_comma if (found := _THOUSANDS.match(field))]
        if all(map(_DECIMAL_COMMA.fullmatch, with_comma)) and len(thousands) < len(with_comma):
            note = " " + _(
                "The comma in %(text)s was read as a decimal point.", text=quoted(with_comma[0])
            )
            lines = [line.replace(",", ".") for line in lines]
        elif thousands:
            raise _thousands(thousands[0])
    for line in lines:
        if padded := re.search(r"(?<![\d.])\d+[, ]0\d+", line):  # 1,000 or 1,05 or 1 000
            raise _thousands(padded[0])
        if re.search(r"[,;\t]", line) and (mixed := re.search(r"\d+ \d+/\d+", line)):
            raise _not_a_number(mixed[0])
    return [re.split(r" *(?:,\t*|[;\t]) *| +", line.strip(" ")) for line in lines], note


def _number(cell: str) -> float:
    text = re.sub(r"^([-+]?)([¼-¾⅐-⅞])$", lambda f: f"{f[1]}{unicodedata.numeric(f[2])}", cell)
    found = _NUMBER.fullmatch(text)
    if not found or float(found[2] or 1) == 0:
        raise _not_a_number(cell)
    value = float(found[1]) / float(found[2] or 1)
    if not abs(value) <= MAX_ENTRY:
        raise InputError(
            _(
                "%(text)s is too large. Stay within ±%(most)s.",
                text=quoted(cell),
                most=grouped(MAX_ENTRY),
            )
        )
    return value


def _empty_cell() -> InputError:
    return InputError(_("A cell is empty. Put 0 in it, if that is meant."))


def _not_a_number(text: str) -> InputError:
    return InputError(
        _("%(text)s is not a number. Type numbers like 1, -2, 0.5 or 1/3.", text=quoted(text))
    )


def _thousands(text: str) -> InputError:
    if "," in text:
        doubt = _("The comma in %(text)s could mark decimals or thousands.", text=quoted(text))
    else:
        doubt = _("The space in %(text)s could part two numbers, or thousands.", text=quoted(text))
    return InputError(doubt + " " + _("Write decimals with a point, and thousands with nothing."))
