"""Values as text: how a URL writes them, and which spellings mean the same."""

import re
import unicodedata
from typing import Any

import numpy as np


def as_text(value: Any) -> str:
    """A value as it stands in a URL. Commas part a row's numbers, and semicolons part rows."""
    # Printing a tensor or a table would round its numbers.
    if hasattr(type(value), "__array__"):
        value = value.tolist() if hasattr(value, "tolist") else np.asarray(value).tolist()
    if isinstance(value, tuple | list):
        nested = any(isinstance(each, tuple | list) or getattr(each, "ndim", 0) for each in value)
        return (";" if nested else ",").join(map(as_text, value))
    if isinstance(value, bool):
        return str(int(value))
    if isinstance(value, float):
        return repr(value + 0.0).removesuffix(".0")
    return "" if value is None else str(value)


def folded(text: str) -> str:
    """Text without the differences that a person does not mean. stored.js does the same."""
    text = unicodedata.normalize("NFKC", text).lower().replace("−", "-").replace("×", "x")
    text = re.sub(r"\s|(?<=[a-z])[-_]", "", text)
    is_number = re.fullmatch(r"[-+]?\d{1,12}(\.\d*)?", text)
    return f"{float(text) + 0.0:.12g}" if is_number else text  # Adding 0 turns −0 into 0.


def whole_number(text: str) -> int | None:
    """A whole number as it is typed, perhaps with commas or spaces between the thousands."""
    digits = folded(re.sub(r"(?<=\d),(?=\d{3}\b)", "", text[:100]))
    return int(digits) if re.fullmatch(r"-?\d{1,12}", digits) else None
