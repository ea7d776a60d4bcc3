"""A row of numbers, as people type and paste it."""

import re
import unicodedata

from ffn_widget.errors import InputError, quoted

MAX_ROW_CHARACTERS = 1000
MAX_ENTRY = 1000

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"[-+]?\d+,\d+(e[-+]?\d+)?", re.IGNORECASE)
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_BRACKETED = re.compile(r"(?<!\w)\(\d+[.,]?\d*\)")  # as accountants write a negative number
# What Python prints around numbers: x = tensor([…], dtype=…, grad_fn=<…>), np.float64(…).
_WRAPPING = re.compile(
    r"^\s*\w+\s*[=:]|,\s*(dtype|device|grad_fn|requires_grad)\s*=[^,)]*|\b[a-z][\w.]*\(|[][(){}\"']",
    re.IGNORECASE,
)
_SIGNS = str.maketrans({"−": "-", "–": "-", "—": "-", "‐": "-", "\ufeff": "", "\u200b": ""})


def parse_row(text: str, size: int) -> list[float]:
    if len(text) > MAX_ROW_CHARACTERS:
        raise InputError(f"A row is {size} numbers, in at most {MAX_ROW_CHARACTERS:,} characters.")
    lines = unicodedata.normalize("NFKC", text).translate(_SIGNS).strip().splitlines()
    while len(lines) > 1 and _is_heading(lines[0]):
        lines = lines[1:]
    if bracketed := _BRACKETED.search("\n".join(lines)):
        raise InputError(
            f"{quoted(bracketed[0])} could be negative. Use a minus sign, or no brackets."
        )
    fields, note = _fields(_WRAPPING.sub(" ", "\n".join(lines)))

    for field in fields:
        if not _NUMBER.fullmatch(field):
            raise InputError(
                f"{quoted(field)} is not a number. Type {size} numbers, like 1, -2, 0.5."
            )
        if abs(float(field)) > MAX_ENTRY:
            raise InputError(f"{quoted(field)} is too large. Stay within ±{MAX_ENTRY:,}.")
    if len(fields) != size:
        raise InputError(f"A row needs {size} numbers, and this has {len(fields)}{note}.")
    return [float(field) for field in fields]


def _is_heading(line: str) -> bool:
    """Words above a spreadsheet's column or row. `nan` and `inf` are bad numbers, not headings."""
    cells = re.split(r"[\t,;]", line)
    named = re.compile(r"\s*\"?(?!(nan|inf|infinity)\b)[^\W\d][^[(=]*", re.IGNORECASE)
    return all(named.fullmatch(cell) for cell in cells if cell.strip())


def _fields(text: str) -> tuple[list[str], str]:
    """Commas separate numbers, unless something else does that and they stand between digits."""
    fields = re.findall(r"[^\s;]+", text)
    with_comma = [field for field in fields if "," in field]
    if len(fields) > 1 and with_comma and all(map(_DECIMAL_COMMA.fullmatch, with_comma)):
        if all(map(_THOUSANDS.fullmatch, with_comma)):
            raise InputError(
                f"The comma in {quoted(with_comma[0])} could mark decimals or thousands. "
                "Write decimals with a point, and thousands with nothing."
            )
        note = f", reading the comma in {quoted(with_comma[0])} as a decimal point"
        return [field.replace(",", ".") for field in fields], note
    return re.findall(r"[^\s;,]+", text), ""
