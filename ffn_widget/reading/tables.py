"""Two columns, of keys and their answers, from a spreadsheet, a CSV file or a Markdown table."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

from ffn_widget.common.errors import InputError, quoted
from ffn_widget.common.language import _, grouped
from ffn_widget.reading.pasted import clean_lines

MAX_CELL_CHARACTERS = 200
MAX_CHARACTERS = 100_000
_MAX_TITLES = 5

# A cell may hold a later separator unquoted, as "Paris, Texas" may in a row that tabs divide.
_SEPARATORS = "\t;,|"
# These are tried last. The characters of a group count as one, since typists mix them.
_RARER_SEPARATORS = (",，、،", ";；", "|｜│", ":：", "=", "→")
_MARKDOWN_RULE = re.compile(r"(?=.*\|)\|?(:?[-–—]+:?(\||$))+")  # once its spaces are out
_LONG_RULE = re.compile(r"(?=.*(---|===|──))[ |:+=─-╿-]+")  # It may be a drawn table's border.
_USUAL_HEADINGS = re.compile(
    r"answer|value|label|class|category|type|kind|group|gender|article|period|capital|translation"
    r"|continent|respuesta|categoría|continente|答案|类别"
)


@dataclass(frozen=True)
class Row:
    line: int
    last_line: int  # later than `line` where a quoted cell holds a line break
    cells: tuple[str, ...]
    underlined: bool = False  # by a rule, as a Markdown table's header is

    @property
    def is_pair(self) -> bool:
        return len(self.cells) >= 2 and all(self.cells[:2]) and not any(self.cells[2:])

    @property
    def named(self) -> dict[str, str]:
        """Its `line` and `text`, for a message."""
        return {"line": grouped(self.line), "text": quoted(" | ".join(filter(None, self.cells)))}


class MendableTable(InputError):
    """A table that can be read as `mended`, if its owner agrees to what `button` says."""

    def __init__(self, message: str, button: str, mended: Iterable[Iterable[str]]) -> None:
        super().__init__(message)
        self.button, self.mended = button, written(mended)


def written(rows: Iterable[Iterable[str]]) -> str:
    """A text that is read as these rows."""
    csv.writer(text := io.StringIO(), delimiter="\t", lineterminator="\n").writerows(rows)
    return text.getvalue()


def gist(answer: str) -> str:
    """What is left of an answer without capitals, outer punctuation, and gaps between words."""
    letters = unicodedata.normalize("NFKC", answer).casefold().strip(" .。,;:!?*\"'“”‘’")
    return re.sub(r"(?<=[^\W\d])[ _-](?=[^\W\d])", "", letters) or answer


def read_rows(text: str) -> tuple[list[Row], list[Row]]:
    """The titles above the table, and then its rows, each of which has exactly two cells."""
    if len(text) > MAX_CHARACTERS:
        most = grouped(MAX_CHARACTERS)
        raise InputError(_("The table is over the limit of %(most)s characters.", most=most))
    lines = clean_lines(text)
    rules = _rules(lines)
    # A line such as "sep=;" tells Excel the separator.
    lines = ["" if n in rules or re.fullmatch(r"sep=.\W*", s) else s for n, s in enumerate(lines)]
    if not "".join(lines).strip(f'{_SEPARATORS} "'):
        raise InputError(_("The table is empty."))
    titles, rows = _without_titles(_best_split(lines))
    for row in rows:
        _check(row, rows)
    return titles, [replace(r, cells=r.cells[:2], underlined=r.last_line in rules) for r in rows]


def answer_recurs(rows: list[Row]) -> bool:
    """Whether another row has the first one's answer, which shows that it is no heading."""
    first = rows[0].cells
    return any(gist(row.cells[1]) == gist(first[1]) for row in rows if row.cells != first)


def looks_like_header(rows: list[Row]) -> bool:
    """Whether the first row does, given that its answer does not recur."""
    answers = Counter(gist(row.cells[1]) for row in rows[1:])
    is_marked = rows[0].underlined or _is_heading(rows[0].cells[1])
    return is_marked or answers.total() >= 2 * len(answers)


def _rules(lines: list[str]) -> set[int]:
    """Their places, from 0. Away from the header, a bare `-|-` is a fact about dashes."""
    header = next((line for line in lines if "|" in line), None)
    return {
        place
        for place, line in enumerate(lines)
        if _LONG_RULE.fullmatch(line)
        or (
            _MARKDOWN_RULE.fullmatch(line.replace(" ", ""))
            and (":" in line or lines[place - 1] == header)
        )
    }


def _best_split(lines: list[str]) -> list[Row]:
    """The rows as the separator that divides most of them makes them."""

    def divided(rows: list[Row]) -> int:
        return sum(len(row.cells) > 1 for row in rows)

    def merit(separator: str) -> tuple[int, bool, int]:
        rows = splits[separator]
        return divided(rows), separator == unmistakable, sum(row.is_pair for row in rows)

    has_borders = all(
        line.strip()[0] == line.strip()[-1] == "|" for line in filter(str.strip, lines)
    )
    text, unmistakable = "\n".join(lines), "|" if has_borders else "\t"
    splits = {separator: _split(lines, separator) for separator in _SEPARATORS if separator in text}
    if not any(map(divided, splits.values())):
        words = _split(lines, " ")  # It may be typed by hand, with a space between two words.
        rows = _without_titles(words)[1]
        marks = "".join(_RARER_SEPARATORS)
        if all(r.is_pair for r in rows) and not all(r.cells[0][-1] in marks for r in rows):
            return words
    if not any(all(row.is_pair for row in _without_titles(r)[1]) for r in splits.values()):
        for group in _RARER_SEPARATORS:
            if group[0] in (alike := re.sub(f"[{group}]", group[0], text)):
                splits[group] = _split(alike.split("\n"), group[0])
    if not any(map(divided, splits.values())):
        raise InputError(
            _(
                "The table has only one column. Put a tab, a comma or a semicolon between "
                "each key and its answer, and each fact on a line of its own."
            )
        )
    return splits[max(splits, key=merit)]


def _split(lines: list[str], separator: str) -> list[Row]:
    """The rows that hold something, without the columns that hold nothing."""
    endings = Counter(line.rpartition(separator)[2].strip() for line in lines)
    rows, first = [], 0
    while first < len(lines):
        rest = (lines[n] + "\n" for n in range(first, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True)
        cells, count = next(reader), reader.line_num
        # A quotation mark that is part of a cell must not swallow the rows that follow. Commas
        # are common within cells, so such a line counts as a row only if it ends as another does.
        joined = [line.rpartition(separator) for line in lines[first : first + count] if line]
        if (count > 1 and all(found for _before, found, _after in joined)) and (
            separator in "\t|" or any(endings[end.strip()] > 1 for *_before, end in joined[:-1])
        ):
            cells, count = lines[first].split(separator), 1
        if any(tidy := tuple(" ".join(cell.split()) for cell in cells)):
            rows.append(Row(first + 1, first + count, tidy))
        first += count
    return _without_empty_columns(rows)


def _without_empty_columns(rows: list[Row]) -> list[Row]:
    used = {place for row in rows for place, cell in enumerate(row.cells) if cell}
    if len(used) == max((len(row.cells) for row in rows), default=0):
        return rows
    return [replace(r, cells=tuple(c for n, c in enumerate(r.cells) if n in used)) for r in rows]


def _without_titles(rows: list[Row]) -> tuple[list[Row], list[Row]]:
    """A title is a row of one cell above the table, or any row above a header that says it is."""
    count = 0
    for place, row in enumerate(rows[: min(_MAX_TITLES, len(rows) - 2)]):
        below = _without_empty_columns(rows[place + 1 :])
        answers = {cell for each in below for cell in each.cells[1:2] if cell}
        words = re.split(r"[\s,;|，]+", " ".join(row.cells).strip())
        is_fact = words[-1] in answers or answers.intersection(row.cells)
        if not (_is_under_a_title(row, below) or (sum(map(bool, row.cells)) == 1 and not is_fact)):
            break
        count += 1
    return rows[:count], _without_empty_columns(rows[count:])


def _is_under_a_title(above: Row, rows: list[Row]) -> bool:
    """Whether the first of the rows is surely the header, so that the one above it is not."""
    if not all(row.is_pair for row in rows) or answer_recurs(rows):
        return False
    if not above.is_pair:
        return looks_like_header(rows)
    # A title that holds a comma looks like a row, so it takes more signs.
    answers = Counter(gist(row.cells[1]) for row in rows[1:])
    is_prose = " " in "".join(above.cells) and not _is_heading(above.cells[1])
    is_named = _is_heading(rows[0].cells[1]) and answers.total() >= 2 * len(answers)
    return is_prose and is_named and not answer_recurs([above, *rows])


def _is_heading(cell: str) -> bool:
    return bool(_USUAL_HEADINGS.fullmatch(gist(cell)))


def _check(row: Row, rows: list[Row]) -> None:
    if max(map(len, row.cells[:2])) > MAX_CELL_CHARACTERS:
        raise InputError(
            _(
                "Line %(line)s, %(text)s, has a cell of over %(most)s characters. Shorten it, or "
                "close its quotation mark.",
                most=MAX_CELL_CHARACTERS,
                **row.named,
            )
        )
    if any(row.cells[2:]):
        message = _(
            "Line %(line)s, %(text)s, has more than two columns. Give only a key and its answer, "
            "and put quotation marks around a cell that holds a comma.",
            **row.named,
        )
        raise MendableTable(message, _("Use the first two columns"), (r.cells[:2] for r in rows))
    if not row.is_pair:
        raise InputError(_("Line %(line)s, %(text)s, needs both a key and an answer.", **row.named))
