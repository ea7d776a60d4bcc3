"""A learner's own table of facts, with what they should know about how it was read."""

from collections import Counter
from dataclasses import dataclass

from ffn_widget.common.errors import InputError, quoted
from ffn_widget.common.language import _, grouped
from ffn_widget.core.toy import D
from ffn_widget.jobs.cache import remembered
from ffn_widget.reading import tables
from ffn_widget.reading.tables import MendableTable, Row
from ffn_widget.views.memory.tables import Table

MAX_FACTS = 1000
MAX_ANSWERS = D  # one for each output


@dataclass(frozen=True)
class Reading:
    table: Table
    first: tuple[str, ...]  # the first row's two cells
    has_header: bool
    is_certain: bool  # Another row has the first one's answer, so that is no heading.
    repeats: int  # rows that say again what an earlier one said
    notes: dict[str, str]  # further sentences, by their names
    respelled: str  # the table with each answer in one spelling, if it has several


@remembered(megabytes=8)
def read(text: str, first_row: str = "guess") -> Reading:
    """`first_row` is "header", "fact" or "guess"."""
    titles, rows = tables.read_rows(text)
    is_certain = tables.answer_recurs(rows)
    has_header = first_row == "header"
    others = {row.cells[1] for row in rows if row.cells != rows[0].cells}
    # A table of one answer teaches nothing, so the only other answer is no heading.
    if first_row == "guess" and not is_certain and len(others) > 1:
        is_one_too_many = MAX_ANSWERS in (len(others), len({row.cells[1] for row in rows[1:]}))
        has_header = is_one_too_many or tables.looks_like_header(rows)
    # Two tables pasted one under the other repeat their header.
    body = [row for row in rows if not (has_header and row.cells == rows[0].cells)]
    facts = _facts(body)

    notes, respelled = {}, []
    if titles:
        notes["title"] = _(
            "%(text)s was passed over as a title. The table starts on line %(line)s.",
            line=rows[0].line,
            text=titles[0].named["text"],
        )
    if joined := next((row for row in rows if row.last_line > row.line), None):
        notes["joined"] = _(
            "Line %(line)s, %(text)s, has a quotation mark that joins it to the next line.",
            **joined.named,
        )
    usual = _usual_spellings(body)
    if odd := next((answer for answer in usual if usual[answer] != answer), None):
        notes["spellings"] = _(
            "%(usual)s and %(odd)s count as different answers.",
            usual=quoted(usual[odd]),
            odd=quoted(odd),
        )
        respelled = [(r.cells[0], usual.get(r.cells[1], r.cells[1])) for r in rows]
    try:
        table = _table(facts)
    except InputError as error:
        if respelled and len(usual) > MAX_ANSWERS:
            message = f"{error} {notes['spellings']}"
            raise MendableTable(message, _("Spell them alike"), respelled) from error
        raise
    repeats = len(body) - len(facts)
    return Reading(
        table, rows[0].cells, has_header, is_certain, repeats, notes, tables.written(respelled)
    )


def _usual_spellings(rows: list[Row]) -> dict[str, str]:
    """Each answer's commonest spelling. Only the learner knows whether “A” and “a” are the same."""
    answers = [answer for answer, _count in Counter(row.cells[1] for row in rows).most_common()]
    commonest = {tables.gist(answer): answer for answer in reversed(answers)}
    return {answer: commonest[tables.gist(answer)] for answer in answers}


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
                    line=grouped(earlier.line),
                    second=quoted(row.cells[1]),
                    later=grouped(row.line),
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
                most=grouped(MAX_FACTS),
                count=grouped(len(facts)),
            )
        )
    if len(labels) > MAX_ANSWERS:
        raise InputError(
            _(
                "The second column has %(count)s different answers, such as %(rarest)s. The limit "
                "is %(most)s, one for each of the FFN’s outputs.",
                count=grouped(len(labels)),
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
