"""Numbers, tables and configs are all cleaned in one way."""

import pytest

from ffn_widget.models.configs import parse_config
from ffn_widget.reading.numbers import parse_matrix
from ffn_widget.reading.tables import read_rows

READERS = {
    "1, 2\n3, 4": parse_matrix,
    "café, x\nb c, y": lambda text: [row.cells for row in read_rows(text)[1]],
    '{"café": 1,\n"b": 2,}': parse_config,
}
UNTIDY = {
    "marks": lambda text: "\ufeff" + text.replace(",", "\u200e,\u200b"),
    "spaces": lambda text: text.replace(" ", "\u3000", 1).replace(" ", "\xa0"),
    "line ends": lambda text: text.replace("\n", "\u2028") + "\r\n",
    "accents": lambda text: text.replace("é", "e\u0301"),
    "an indented fence": lambda text: f"  ```text\r\n{text}\r\n  ```",
    "tildes": lambda text: f"~~~\n{text}\n~~~\n",
}


@pytest.mark.parametrize("how", UNTIDY)
@pytest.mark.parametrize("text", READERS)
def test_what_pasting_adds_changes_nothing(text, how):
    assert READERS[text](UNTIDY[how](text)) == READERS[text](text)
