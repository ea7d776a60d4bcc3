"""The code view's settings and frame."""

import re
from functools import lru_cache

from markupsafe import Markup, escape
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from ffn_widget.core.activations import ACTIVATIONS, ActivationName
from ffn_widget.ui.frame import Frame
from ffn_widget.ui.markup import captions
from ffn_widget.ui.settings import Options, choice
from ffn_widget.views import toy
from ffn_widget.views.code.source import Network, source

say = captions("code")
_LEXER, _FORMATTER = PythonLexer(), HtmlFormatter(nowrap=True)


def _layer_options(network: str) -> Options:
    """A gated network does not collapse, so it has no single layer."""
    return Options({2: "2 layers", 1: "1 layer"} if network == "plain" else {2: "2 layers"}, 2)


class Settings(toy.ToySettings):
    framework = choice(
        "Library", {"PyTorch": "torch", "NumPy": "numpy"}, "torch", "What the code imports."
    )
    network = choice("Network", ["plain", "gated"], "plain", "Two matrices, or three with a gate.")
    activation = toy.activation_setting(tuple(ACTIVATIONS))
    layers = toy.layers_setting(_layer_options)
    expansion = toy.expansion_setting()
    token = toy.token_setting()
    weights = choice(
        "Weights",
        {"random": "random", "these, with a self-check": "these"},
        "random",
        live_only=True,
    )


def _network(
    seed: int, network: str, activation: ActivationName, layers: int, expansion: int
) -> Network:
    make = toy.block(seed).gated_ffn if network == "gated" else toy.block(seed).ffn
    return Network(make(expansion, activation), merged=layers == 1)


def output(
    sentence: str,
    seed: int,
    token: int,
    network: str,
    activation: ActivationName,
    layers: int,
    expansion: int,
) -> Frame:
    x = toy.input_rows(sentence, seed)[token]
    y = _network(seed, network, activation, layers, expansion).run(x)
    return Frame(html={"word": say.word(sentence.split()[token]), "output": say.output(y.tolist())})


def listing(
    sentence: str,
    seed: int,
    token: int,
    framework: str,
    network: str,
    activation: ActivationName,
    layers: int,
    expansion: int,
    weights: str,
) -> Frame:
    x = toy.input_rows(sentence, seed)[token] if weights == "these" else None
    code = source(framework, _network(seed, network, activation, layers, expansion), x)
    # Thousands of weights gain nothing from colour, and would take long to give it.
    pieces = re.split(r"((?:^    [-\d\[].*\n)+)", code, flags=re.MULTILINE)
    coloured = (escape(p) if i % 2 else _highlighted(p) for i, p in enumerate(pieces))
    return Frame(html={"listing": say.listing(Markup().join(coloured))})


@lru_cache(maxsize=1024)
def _highlighted(code: str) -> Markup:
    return Markup(highlight(code, _LEXER, _FORMATTER))
