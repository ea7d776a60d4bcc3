"""Values as text: how a URL writes them, and which spellings mean the same."""

import re
import unicodedata

import numpy as np


def as_text(value: object) -> str:
    """A value as it stands in a URL. Commas part a row's numbers, and semicolons part rows."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, tuple | list):
        nested = any(isinstance(each, tuple | list | np.ndarray) for each in value)
        return (";" if nested else ",").join(map(as_text, value))
    if isinstance(value, bool):
        return str(int(value))
    if isinstance(value, float):
        return repr(value + 0.0).removesuffix(".0")
    return "" if value is None else str(value)


def folded(text: str) -> str:
    """Text without the differences that a person does not mean. player.js does the same."""
    text = unicodedata.normalize("NFKC", text).lower().replace("−", "-").replace("×", "x")
    text = re.sub(r"\s|(?<=[a-z])[-_]", "", text)
    return f"{float(text):.12g}" if re.fullmatch(r"[-+]?\d{1,12}(\.\d*)?", text) else text


def whole_number(text: str) -> int | None:
    """A whole number as it is typed, perhaps with commas or spaces between the thousands."""
    digits = folded(re.sub(r"(?<=\d),(?=\d{3}\b)", "", text[:100]))
    return int(digits) if re.fullmatch(r"-?\d{1,12}", digits) else None
