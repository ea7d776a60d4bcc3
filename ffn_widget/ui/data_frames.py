"""What pandas prints or saves, less its labels, which would otherwise be read as numbers."""

import re

_SERIES_END = re.compile(r"(Name: .*, )?dtype: \w+")


def without_labels(lines: list[str]) -> list[str]:
    """The values of a DataFrame or a Series. Any other lines come back as they are."""
    if len(lines) < 2:
        return lines
    if _SERIES_END.fullmatch(lines[-1].strip()):  # A line of one word names the index.
        return [cells[-1] for line in lines[:-1] if len(cells := line.split()) > 1]
    head, *body = lines
    if head[0] in ",;\t":  # saved or copied, with an empty corner
        names, rows = head.split(head[0])[1:], [line.split(head[0]) for line in body]
        separator, aligned = head[0], False
    else:  # printed, with each column's name above its last digit
        names, rows = re.split(r"\t| {2,}", head.strip()), [line.split() for line in body]
        separator, aligned = " ", head[0] == " " and {len(line) for line in lines} == {len(head)}
        rows = rows[1:] if aligned and len(rows[0]) == 1 else rows
        if len(names) < 2 and not aligned:  # a title
            return lines
    is_table = {len(row) for row in rows} == {len(names) + 1}
    if is_table and _are_labels(names) and (aligned or _are_labels([row[0] for row in rows])):
        return [separator.join(row[1:]) for row in rows]
    return lines


def _are_labels(cells: list[str]) -> bool:
    counted = cells == [str(number) for number in range(len(cells))]
    return counted or all(re.match(r'"?(?!nan\b|inf\b)[^\W\d]', cell, re.I) for cell in cells)
