"""A teacher's LaTeX: where it stands in a text, and MathML that holds nothing but mathematics."""

import html
import re
from itertools import pairwise
from xml.etree.ElementTree import tostring

from markupsafe import Markup

from ffn_widget.common.errors import InputError, quoted

Macros = dict[str, tuple[list[str], int]]

MAX_CHARACTERS = 2000
DEFINITION = re.compile(r"\\((re)?newcommand|providecommand|DeclareMathOperator|def) *[*{\\].*")
# Neither links nor styles, which \href, \style and \class would make.
_ALLOWED = re.compile(
    r"accent(under)?|(column|row)(align|lines|spacing|span)|depth|display(style)?|fence|form|height"
    r"|largeop|linethickness|[lr]space|math(color|size|variant)|m(ax|in)size|movablelimits"
    r"|notation|scriptlevel|separator|stretchy|symmetric|voffset|width"
)

_EQUATION = re.compile(
    r"\$`(?P<github>[^`]+)`\$|\$\$(?P<display>(?:\\.|[^$\\])+)\$\$"
    r"|\$(?P<dollars>(?:\\.|[^$\\])+)\$|\\\((?P<brackets>[^\n]{1,2000}?)\\\)"
    r"|(?P<environment>\\begin\{(?P<name>(?:align|equation|gather|multline|eqnarray)\*?)\}"
    r".{1,2000}?\\end\{(?P=name)\})",
    re.DOTALL,
)
# Two dollar signs that hold no equation, with the character before them and the one after.
_ORDINARY_DOLLARS = re.compile(
    r"""[A-Za-z0-9] \$ [\s.,;:/)–-] [^\\$]+ \$                  # 5$ or 6$; US$ 5 or US$ 6
      | [A-Za-z0-9)\]] \$ [A-Za-z0-9] [^\\$]+ \$ [A-Za-z0-9]    # net$w1 or net$w2
      | . \$ [\w{(] [^$]* [\s/:;,(=+"和或–-] \$ [A-Za-z0-9_{(]  # $HOME and $PATH; $5-$6
      | . \$ \ ?\.?\d [^\\_^=$]* \$ \d                          # $5k…$6k
      | . \$ \d [^\\_^=$]* \ \$                                 # from $5 to $ 6
      | . \$ (?= [^\\_^=<>{$]* \$ ) [^$]*?                      # words, and no sign of LaTeX
        ( [^\s+*/$-] \ [^\W\d]{2,} [,.:]? \ [^\s+*/-] | [，。；、] )""",
    re.VERBOSE | re.DOTALL,
)
# The converter knows some environments and commands by other names, and has no labels.
_RESPELLINGS = {
    r"(\\(?:begin|end))\{(?:aligned|flalign\*?|eqnarray\*?)\}": r"\1{align*}",
    r"(\\(?:begin|end))\{(?:gathered|gather\*?|multline\*?)\}": r"\1{matrix}",
    r"\\(?:begin|end)\{equation\*?\}|\\label\{[^}]*\}": "",
    r"\\(?:(?:re)?new|provide)command\*?": r"\\newcommand",
    r"(\\DeclareMathOperator)\*": r"\1",
}
_ARGUMENTS = {"mfrac": 2, "mroot": 2, "msub": 2, "msup": 2, "mover": 2, "munder": 2, "msubsup": 3}


def equation_at(text: str, start: int) -> re.Match[str] | None:
    """The equation that begins here, if there is one. Its last group is the LaTeX."""
    found = _EQUATION.match(text, start)
    if found and found["dollars"]:
        with_neighbours = (text[start - 1 : start] or " ") + text[start : found.end() + 1]
        return None if _ORDINARY_DOLLARS.match(with_neighbours) else found
    return found


def with_equations(text: str) -> Markup:
    """Plain text, but for its equations."""
    pieces, done = [], 0
    for mark in re.finditer(r"\\\$|\$|\\\(", text):
        if mark.start() >= done and (found := equation_at(text, mark.start())):
            drawn = mathml(found[found.lastindex or 0].strip(), block=bool(found["display"]))
            pieces += [text[done : found.start()].replace(r"\$", "$"), Markup(drawn)]
            done = found.end()
    return Markup().join([*pieces, text[done:].replace(r"\$", "$")])


def mathml(source: str, block: bool, macros: Macros | None = None) -> str:
    """`macros` holds what earlier equations have defined, and gets what this one does."""
    from latex2mathml.converter import Converter  # It is slow to import.

    if len(DEFINITION.sub("", source)) > MAX_CHARACTERS:  # A list of macros may be longer.
        raise InputError(f"An equation may have at most {MAX_CHARACTERS:,} characters.")
    latex = source
    for pattern, replacement in _RESPELLINGS.items():
        latex = re.sub(pattern, replacement, latex)
    advice = "Check its braces, and what follows each _ and ^."
    unreadable = InputError(f"The equation {quoted(source)} cannot be read. {advice}")
    braces = re.sub(r"\\.", "", source)
    if braces.count("{") != braces.count("}"):  # The converter would close them where it likes.
        raise unreadable
    if not latex.strip():
        return ""
    converter = Converter(display="block" if block else "inline")
    converter.macros = {} if macros is None else macros
    try:
        root = converter.convert_to_element(latex)
    except Exception as error:  # The converter's errors have no common class.
        raise unreadable from error
    if DEFINITION.search(latex) and not len(root[0]):
        return ""
    for element in root.iter():
        if len(element) < _ARGUMENTS.get(element.tag, 0):
            raise unreadable
        element.attrib = {n: v for n, v in element.attrib.items() if _ALLOWED.fullmatch(n)}
        if not re.fullmatch(r"m[a-z]+|none", element.tag):
            element.tag = "mrow"
        if element.tag == "mi" and re.fullmatch(r"\\[A-Za-z]+", element.text or ""):
            problem = f"The equation {quoted(source)} has an unknown command, {element.text}."
            raise InputError(f"{problem} Replace it, or define it with \\newcommand.")
        # The converter leaves its symbols as entities. Writing the tree escapes all text anew.
        element.text = element.text and html.unescape(element.text)
    for row in root.iter("mrow"):
        # In (5, −2) the minus is a sign, with no space after it.
        for before, sign in pairwise(row):
            if sign.text == "−" and before.text in ("(", "[", ",", "=", "×", "<", ">"):
                sign.set("form", "prefix")
    if block:  # A wide equation scrolls, and so must be reachable by keyboard.
        root.set("tabindex", "0")
    try:
        return tostring(root, encoding="unicode", short_empty_elements=False)
    except RecursionError as error:
        raise unreadable from error
