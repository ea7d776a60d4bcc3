"""A caption's sentences and their values, whatever the language."""

import html
import re


def sentences(shown, slot="verdict"):
    """By each sentence's `data-says`, the text of its named values."""
    _, *parts = re.split(r'data-says="([^"]+)"', shown.pieces[f"html {slot}"])
    return {
        name: {n: html.unescape(t) for n, t in re.findall(r'data-value="(\w+)">([^<]*)', markup)}
        for name, markup in zip(parts[::2], parts[1::2], strict=True)
    }


def numbers(text):
    found = re.findall(r"-?\d[\d,]*(?:\.\d+)?(?:e-?\d+)?", text.replace("−", "-"))
    return [float(each.replace(",", "")) for each in found]


def number(text):
    (only,) = numbers(text)
    return only


def table(shown, slot):
    """The text of each row's data cells."""
    rows = re.findall(r"<tr\b.*?</tr>", shown.pieces[f"html {slot}"].partition("<tbody>")[2])
    return [re.findall(r"<td>(.*?)</td>", row) for row in rows]
