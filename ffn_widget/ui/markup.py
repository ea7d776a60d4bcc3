"""Templates, prose and equations into HTML. Jinja escapes whatever a template is given."""

import math
from decimal import ROUND_CEILING, Context
from functools import cache
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from ffn_widget.core.activations import ACTIVATIONS
from ffn_widget.resources import ASSETS


@cache
def tex(source: str, display: str = "inline") -> Markup:
    """MathML for one of our own equations. Never pass it a person's text."""
    from latex2mathml.converter import convert

    mathml = convert(source, display=display).replace(
        ' xmlns="http://www.w3.org/1998/Math/MathML"', ""
    )
    if display == "block":  # A wide equation scrolls, and so must be reachable by keyboard.
        return Markup(mathml.replace("<math", '<math tabindex="0"', 1))
    return Markup(mathml)


def number(value: float, digits: int = 3) -> str:
    """A number to so many significant digits, with a true minus sign."""
    if not math.isfinite(value):
        raise ValueError(f"A caption was given {value}.")
    if value != 0 and not 1e-4 <= abs(value) < 1e6:
        mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
        text = f"{mantissa}e{int(exponent)}"
    else:
        text = f"{float(f'{value:.{digits}g}') + 0.0:.10g}"
    return text.replace("-", "−")


def bound(value: float) -> str:
    """One significant digit, rounded up, so that "at most" before it is true."""
    return number(float(Context(prec=1, rounding=ROUND_CEILING).create_decimal(str(value))), 1)


def fixed(value: float, decimals: int = 2) -> str:
    return f"{round(value, decimals) + 0.0:.{decimals}f}".replace("-", "−")


def percent(share: float, decimals: int = 0) -> str:
    """A share that is not 0 is never shown as 0%."""
    smallest = 10.0**-decimals
    return f"<{smallest:g}%" if 0 < 100 * share < smallest / 2 else f"{share:.{decimals}%}"


def _markdown_math(source: str, options: dict[str, Any]) -> str:
    return str(tex(source, "block" if options["display_mode"] else "inline"))


@cache
def _markdown() -> Any:
    """Imported late: Python in the browser makes frames, but no prose."""
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    return MarkdownIt().use(dollarmath_plugin, renderer=_markdown_math)


_templates = Environment(
    loader=FileSystemLoader(ASSETS),
    autoescape=lambda name: not (name or "").endswith(".py.jinja"),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals |= {"tex": tex, "own": None}  # `own` is a learner's network, where one is shown.
_templates.filters |= {
    "number": number,
    "bound": bound,
    "fixed": fixed,
    "percent": percent,
    "label": lambda activation: ACTIVATIONS[activation].label,
    "count": "{:,}".format,
}


def render(template: str, /, **values: Any) -> str:
    return _templates.get_template(template).render(values)


def prose(template: str, /, **facts: Any) -> Markup:
    """A Markdown file, with the computed `facts` filled in."""
    return Markup(_markdown().render(render(template, **facts)))


def captions(view: str) -> Any:
    """The macros in a view's captions.html, to be called like functions."""
    return _templates.get_template(f"views/{view}/captions.html").module
