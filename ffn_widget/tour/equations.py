"""A teacher's LaTeX as MathML that holds nothing but mathematics."""

import html
import re
from itertools import pairwise
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element

from ffn_widget.errors import InputError, quoted

MAX_CHARACTERS = 2000
# Neither links nor styles, which \href, \style and \class would make.
_ALLOWED = re.compile(
    r"accent(under)?|(column|row)(align|lines|spacing|span)|depth|display(style)?|fence|form|height"
    r"|largeop|linethickness|[lr]space|math(color|size|variant)|m(ax|in)size|movablelimits"
    r"|notation|scriptlevel|separator|stretchy|symmetric|voffset|width"
)


def mathml(source: str, block: bool) -> str:
    if len(source) > MAX_CHARACTERS:
        raise InputError(f"An equation may have at most {MAX_CHARACTERS:,} characters.")
    # In MathML, an aligned block is a table.
    latex = re.sub(r"(\\(?:begin|end))\{aligned\}", r"\1{align*}", source)
    advice = "Check its braces, and what follows each _ and ^."
    unreadable = InputError(f"The equation {quoted(source)} cannot be read. {advice}")
    braces = re.sub(r"\\.", "", source)
    if braces.count("{") != braces.count("}"):  # The converter would close them where it likes.
        raise unreadable
    try:
        root = convert_to_element(latex, display="block" if block else "inline")
    except Exception as error:  # The converter's errors have no common class.
        raise unreadable from error
    for element in root.iter():
        element.attrib = {n: v for n, v in element.attrib.items() if _ALLOWED.fullmatch(n)}
        if not re.fullmatch(r"m[a-z]+|none", element.tag):
            element.tag = "mrow"
        if element.tag == "mi" and re.fullmatch(r"\\[A-Za-z]+", element.text or ""):
            raise InputError(
                f"The equation {quoted(source)} has an unknown command, {element.text}."
            )
        # The converter leaves its symbols as entities. Writing the tree escapes all text anew.
        element.text = element.text and html.unescape(element.text)
    for row in root.iter("mrow"):
        for before, sign in pairwise(
            row
        ):  # In (5, −2) the minus is a sign, with no space after it.
            if sign.text == "−" and before.text in ("(", "[", ",", "=", "×", "<", ">"):
                sign.set("form", "prefix")
    if block:  # A wide equation scrolls, and so must be reachable by keyboard.
        root.set("tabindex", "0")
    return tostring(root, encoding="unicode", short_empty_elements=False)
