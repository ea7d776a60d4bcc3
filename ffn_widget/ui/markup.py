"""Templates, prose and equations into HTML. Jinja escapes whatever a template is given."""

import math
import re
from decimal import ROUND_CEILING, Context
from functools import cache
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, pass_context
from jinja2.ext import Extension
from markupsafe import Markup

from ffn_widget.common import language
from ffn_widget.common.language import N_
from ffn_widget.common.resources import ASSETS
from ffn_widget.common.version import VERSION
from ffn_widget.core.activations import ACTIVATIONS, ActivationName


def either(rows: str, columns: str) -> Markup:
    """What differs with the notation. The page shows one of the two."""
    both = '<span data-only="rows">{}</span><span data-only="columns">{}</span>'
    return Markup(both).format(rows, columns)


@cache
def tex(source: str, display: str = "inline", columns: str = "") -> Markup:
    """MathML for one of our own equations. Never pass it a person's text.

    `columns` is the same equation for column vectors, if that differs.
    """
    if columns:
        return either(tex(source, display), tex(columns, display))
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
    """In prose, `$xW || Wx$` gives an equation for rows, and then for columns."""
    rows, _, columns = source.partition("||")
    return str(tex(rows, "block" if options["display_mode"] else "inline", columns))


def activation_label(name: ActivationName) -> str:
    return N_("none") if name == "none" else ACTIVATIONS[name].label


@cache
def _markdown() -> Any:
    """Imported late: Python in the browser makes frames, but no prose."""
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    return MarkdownIt().use(dollarmath_plugin, renderer=_markdown_math)


class _Sentences(Extension):
    """`trim_blocks` would take the line break after a sentence, and run it into the next."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        return source.replace("{% endtrans %}", "{% endtrans +%}")


_templates = Environment(
    loader=FileSystemLoader(ASSETS),
    autoescape=lambda name: not (name or "").endswith(".py.jinja"),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
    extensions=["jinja2.ext.i18n", _Sentences],
    finalize=pass_context(lambda context, value: language.translated(value)),  # not at compile time
)
_templates.policies["ext.i18n.trimmed"] = True
_templates.install_gettext_callables(  # type: ignore[attr-defined]
    lambda message: language.translations().gettext(message),
    lambda one, several, count: language.translations().ngettext(one, several, count),
    newstyle=True,
    pgettext=lambda context, message: language.translations().pgettext(context, message),
)
# `own` is a learner's network, where one is shown.
_templates.globals |= {"tex": tex, "either": either, "language": language, "own": None}
_templates.globals["version"] = VERSION
_templates.filters |= {
    "number": number,
    "bound": bound,
    "fixed": fixed,
    "percent": percent,
    "label": lambda activation: language.translated(activation_label(activation)),
    "translated": language.translated,
    "count": language.grouped,
}


def render(template: str, /, **values: Any) -> str:
    return _templates.get_template(template).render(values)


def prose(template: str, /, **facts: Any) -> Markup:
    """A Markdown file, with the computed `facts` filled in."""
    text = render(language.localised(template), **facts)
    return Markup(_markdown().render(re.sub(r"\A<!--.*-->", "", text)))  # a translation's stamp


def captions(view: str) -> Any:
    """The macros in a view's captions.html, to be called like functions."""
    return _templates.get_template(f"views/{view}/captions.html").module
