"""A learner's own table, read from two columns as a spreadsheet or a CSV file gives them."""

import csv
import io
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass

from ffn_widget.core.toy import D
from ffn_widget.errors import InputError, quoted
from ffn_widget.ui.cache import remembered
from ffn_widget.views.memory.tables import Table

MAX_FACTS = 1000
MAX_ANSWERS = D  # one for each output
MAX_CELL_CHARACTERS = 200
MAX_CHARACTERS = 100_000

# A cell may hold a later one of these unquoted: "Paris, Texas" in a row that tabs divide.
_SEPARATORS = "\t;,|"
_INVISIBLE = dict.fromkeys([0xFEFF, 0x200B, 0x200E, 0x200F]) | dict.fromkeys(
    {*range(32), *range(127, 160)} - {*b"\t\n"}, " "
)
_NO_FACT = re.compile(r"sep=.\W*|[\s|:-]*-{3}[\s|:-]*")  # Excel's first line; Markdown's rule
_USUAL_HEADINGS = re.compile(
    r"answer|value|label|class|category|type|kind|group|gender|article|period|capital|translation",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Row:
    line: int
    cells: tuple[str, ...]


@dataclass(frozen=True)
class Reading:
    table: Table
    first: tuple[str, ...]  # the first row's two cells
    has_header: bool
    is_certain: bool  # Another row has the first one's answer, so that is no heading.
    repeats: int  # rows that say again what an earlier one said


def _split(text: str, separator: str) -> list[Row]:
    """The rows that hold something, without the columns that hold nothing."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    rows, line = [], 1
    for cells in reader:
        if any(tidy := tuple(" ".join(cell.split()) for cell in cells)):
            rows.append(Row(line, tidy))
        line = reader.line_num + 1
    used = {place for row in rows for place, cell in enumerate(row.cells) if cell}
    return [Row(r.line, tuple(c for place, c in enumerate(r.cells) if place in used)) for r in rows]


def _is_pair(row: Row) -> bool:
    return len(row.cells) >= 2 and all(row.cells[:2]) and not any(row.cells[2:])


def _rows(text: str) -> list[Row]:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"The table is over the limit of {MAX_CHARACTERS:,} characters.")
    lines = unicodedata.normalize("NFC", text).splitlines()
    tidy = (line.translate(_INVISIBLE) for line in lines)
    text = "\n".join("" if _NO_FACT.fullmatch(line) else line for line in tidy)
    readings = [_split(text, separator) for separator in _SEPARATORS]
    rows = max(readings, key=lambda rows: sum(len(row.cells) > 1 for row in rows))
    if all(len(row.cells) == 1 for row in rows):  # typed by hand, with a space between two words
        rows = _split(text.replace("\N{NO-BREAK SPACE}", " "), " ")
        if not all(map(_is_pair, rows)):
            raise InputError(
                "The table has only one column. Put a tab, a comma or a semicolon between each "
                "key and its answer, and each fact on a line of its own."
            )
    rows = next((each for each in readings if each and all(map(_is_pair, each))), rows)
    for row in rows:
        _check(row)
    return [Row(row.line, row.cells[:2]) for row in rows]


def _check(row: Row) -> None:
    filled = [cell for cell in row.cells if cell]
    where = f"Line {row.line:,}, {quoted(' | '.join(filled))},"
    if max(map(len, filled)) > MAX_CELL_CHARACTERS:
        raise InputError(
            f"{where} has a cell of over {MAX_CELL_CHARACTERS} characters. Shorten it, or close "
            "its quotation mark."
        )
    if any(row.cells[2:]) or (len(row.cells) > 2 and not row.cells[0]):
        raise InputError(
            f"{where} has more than two columns. Give only a key and its answer, and put quotation "
            "marks around a cell that holds a comma."
        )
    if not _is_pair(row):
        raise InputError(f"{where} needs both a key and an answer.")


def _looks_like_header(rows: list[Row]) -> bool:
    """For a first row whose answer no other row has."""
    others = Counter(row.cells[1] for row in rows[1:])
    return len(rows) > 2 and (
        bool(_USUAL_HEADINGS.fullmatch(rows[0].cells[1]))
        or len(others) == MAX_ANSWERS
        or others.total() >= 2 * len(others)  # Answers repeat here, and this one does not.
    )


def _table(rows: list[Row]) -> Table:
    facts: dict[str, Row] = {}
    for row in rows:
        key, answer = row.cells
        earlier = facts.setdefault(key, row)
        if earlier.cells != row.cells:
            raise InputError(
                f"The key {quoted(key)} has two answers: {quoted(earlier.cells[1])} on line "
                f"{earlier.line:,} and {quoted(answer)} on line {row.line:,}. Keep one of them."
            )
    if not 2 <= len(facts) <= MAX_FACTS:
        raise InputError(
            f"A table needs from 2 to {MAX_FACTS:,} facts, each on a line of its own. "
            f"This one has {len(facts):,}."
        )
    answers = [row.cells[1] for row in facts.values()]
    labels = tuple(dict.fromkeys(answers))
    if len(labels) > MAX_ANSWERS:
        rarest = Counter(answers).most_common()[-1][0]
        raise InputError(
            f"The second column has {len(labels):,} different answers, such as {quoted(rarest)}. "
            f"The limit is {MAX_ANSWERS}, one for each of the FFN’s outputs."
        )
    if len(labels) == 1:
        raise InputError(f"Every answer is {quoted(labels[0])}. Give at least two different ones.")
    return Table("own", tuple(facts), labels, tuple(map(labels.index, answers)))


@remembered(megabytes=8)
def read(text: str, first_row: str = "guess") -> Reading:
    """`first_row` is "header", "fact" or "guess"."""
    rows = _rows(text)
    is_certain = any(
        row.cells[1] == rows[0].cells[1] for row in rows[1:] if row.cells != rows[0].cells
    )
    has_header = first_row == "header"
    if first_row == "guess" and not is_certain:
        # A table of one answer teaches nothing, so the only other answer is no heading.
        has_header = _looks_like_header(rows) and len({row.cells[1] for row in rows}) > 2
    # Two tables pasted one under the other repeat their header.
    facts = [row for row in rows if not (has_header and row.cells == rows[0].cells)]
    table = _table(facts)
    return Reading(table, rows[0].cells, has_header, is_certain, len(facts) - len(table.keys))
