"""A learner's own table, read from two columns as a spreadsheet or a CSV file gives them."""

import csv
import io
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass

from ffn_widget.common.errors import InputError, quoted
from ffn_widget.common.language import _
from ffn_widget.core.toy import D
from ffn_widget.jobs.cache import remembered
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


def _is_no_fact(line: str) -> bool:
    """The line that tells Excel the separator, a code fence, or the rule in a Markdown table."""
    return bool(re.fullmatch(r"sep=.\W*|```\w*", line)) or (
        "---" in line and not line.strip(" |:-")
    )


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
        most = f"{MAX_CHARACTERS:,}"
        raise InputError(_("The table is over the limit of %(most)s characters.", most=most))
    lines = unicodedata.normalize("NFC", text).splitlines()
    tidy = (line.translate(_INVISIBLE).replace("\N{NO-BREAK SPACE}", " ") for line in lines)
    text = "\n".join("" if _is_no_fact(line) else line for line in tidy)
    if not text.strip(f'{_SEPARATORS} "\n'):
        raise InputError(_("The table is empty."))
    readings = [_split(text, separator) for separator in _SEPARATORS]
    if not any(len(row.cells) > 1 for rows in readings for row in rows):
        readings = [_split(text, " ")]  # typed by hand, with a space between two words
        if not all(map(_is_pair, readings[0])):
            raise InputError(
                _(
                    "The table has only one column. Put a tab, a comma or a semicolon between "
                    "each key and its answer, and each fact on a line of its own."
                )
            )
    rows = max(
        readings,
        key=lambda rows: (sum(len(row.cells) > 1 for row in rows), sum(map(_is_pair, rows))),
    )
    for row in rows:
        _check(row)
    return [Row(row.line, row.cells[:2]) for row in rows]


def _check(row: Row) -> None:
    where = {"line": f"{row.line:,}", "text": quoted(" | ".join(filter(None, row.cells)))}
    if max(map(len, row.cells)) > MAX_CELL_CHARACTERS:
        message = _(
            "Line %(line)s, %(text)s, has a cell of over %(most)s characters. Shorten it, or close "
            "its quotation mark.",
            most=MAX_CELL_CHARACTERS,
            **where,
        )
    elif any(row.cells[2:]):
        message = _(
            "Line %(line)s, %(text)s, has more than two columns. Give only a key and its answer, "
            "and put quotation marks around a cell that holds a comma.",
            **where,
        )
    elif not _is_pair(row):
        message = _("Line %(line)s, %(text)s, needs both a key and an answer.", **where)
    else:
        return
    raise InputError(message)


def _looks_like_header(rows: list[Row]) -> bool:
    """For a first row whose answer no other row has."""
    others = Counter(row.cells[1] for row in rows[1:])
    return len(rows) > 2 and (
        bool(_USUAL_HEADINGS.fullmatch(rows[0].cells[1]))
        or len(others) == MAX_ANSWERS
        or others.total() >= 2 * len(others)  # Answers repeat here, and this one does not.
    )


def _facts(rows: list[Row]) -> dict[str, str]:
    first: dict[str, Row] = {}
    for row in rows:
        earlier = first.setdefault(row.cells[0], row)
        if earlier.cells != row.cells:
            raise InputError(
                _(
                    "The key %(key)s has two answers: %(first)s on line %(line)s, and %(second)s "
                    "on line %(later)s. Keep one of them, or swap the columns if the keys stand "
                    "second.",
                    key=quoted(row.cells[0]),
                    first=quoted(earlier.cells[1]),
                    line=f"{earlier.line:,}",
                    second=quoted(row.cells[1]),
                    later=f"{row.line:,}",
                )
            )
    return {key: row.cells[1] for key, row in first.items()}


def _table(facts: dict[str, str]) -> Table:
    counts = Counter(facts.values())
    labels = tuple(counts)
    if not 2 <= len(facts) <= MAX_FACTS:
        raise InputError(
            _(
                "A table needs from 2 to %(most)s facts, each on a line of its own. This one has "
                "%(count)s.",
                most=f"{MAX_FACTS:,}",
                count=f"{len(facts):,}",
            )
        )
    if len(labels) > MAX_ANSWERS:
        raise InputError(
            _(
                "The second column has %(count)s different answers, such as %(rarest)s. The limit "
                "is %(most)s, one for each of the FFN’s outputs.",
                count=f"{len(labels):,}",
                rarest=quoted(counts.most_common()[-1][0]),
                most=MAX_ANSWERS,
            )
        )
    if len(labels) == 1:
        raise InputError(
            _(
                "Every answer is %(answer)s. Give at least two different ones.",
                answer=quoted(labels[0]),
            )
        )
    return Table("own", tuple(facts), labels, tuple(map(labels.index, facts.values())))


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
    table = _table(_facts(facts))
    return Reading(table, rows[0].cells, has_header, is_certain, len(facts) - len(table.keys))
