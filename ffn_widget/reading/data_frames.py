"""What pandas prints or saves, less its labels, which would otherwise be read as numbers."""

import re

from ffn_widget.common.errors import InputError
from ffn_widget.common.language import _

_SERIES_END = re.compile(r"(Name: .*, )?dtype: \w+")


def without_labels(lines: list[str]) -> list[str]:
    """The values of a DataFrame or a Series. Any other lines come back as they are."""
    if len(lines) < 2:
        return lines
    if _SERIES_END.fullmatch(lines[-1].strip()):  # A line of one word names the index.
        return [cells[-1] for line in lines[:-1] if len(cells := line.split()) > 1]
    head, *body = lines
    if head[0] in ",;\t":  # saved or copied, with an empty corner
        separator = head[0]
        names, rows = head.split(separator)[1:], [line.split(separator) for line in body]
        surely = _are_words(names) and all(row[0] for row in rows)
    else:  # printed, with each column's name above its last digit
        separator = " "
        names, rows = re.split(r"\t| {2,}", head.strip()), [line.split() for line in body]
        surely = head[0] == " " and {len(line) for line in lines} == {len(head)}
        if surely and len(rows[0]) == 1:  # the index's name
            rows = rows[1:]
        if len(names) < 2 and not surely:  # a title, unless a column's name lost its indent
            if len(body) > 1 and all(
                re.fullmatch(rf"{n} [ -] *\S+", r) for n, r in enumerate(body)
            ):
                raise InputError(
                    _("The first column could be an index. Paste the numbers without the heading.")
                )
            return lines
    index = [row[0] for row in rows]
    if (
        {len(row) for row in rows} == {len(names) + 1}
        and (_are_words(names) or _count(names, 0))
        and (surely or _are_words(index) or _count(index, 0) or _count(index, 1))
    ):
        return [separator.join(row[1:]) for row in rows]
    return lines


def _are_words(cells: list[str]) -> bool:
    return all(re.match(r'"?(?!nan\b|inf\b)[^\W\d]', cell, re.IGNORECASE) for cell in cells)


def _count(cells: list[str], first: int) -> bool:
    return cells == [str(first + place) for place in range(len(cells))]
