"""The code view's settings and frame."""

import re
from dataclasses import dataclass

from markupsafe import Markup, escape
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from ffn_widget.common.language import N_
from ffn_widget.core.activations import ACTIVATIONS, ActivationName
from ffn_widget.core.network import Trace
from ffn_widget.jobs.cache import remembered
from ffn_widget.ui.frame import Frame
from ffn_widget.ui.markup import captions
from ffn_widget.ui.settings import Options, choice
from ffn_widget.views import toy
from ffn_widget.views.code import source
from ffn_widget.views.code.source import Network

say = captions("code")
_LEXER, _FORMATTER = PythonLexer(stripnl=False), HtmlFormatter(nowrap=True)


def _layer_options(network: str) -> Options:
    """A gated network does not collapse, so it has no single layer."""
    return Options(
        {2: N_("2 layers"), 1: N_("1 layer")} if network == "plain" else {2: N_("2 layers")}, 2
    )


class Settings(toy.ToySettings):
    framework = choice(
        N_("Library"), {"PyTorch": "torch", "NumPy": "numpy"}, "torch", N_("What the code imports.")
    )
    network = choice(
        N_("Network"),
        {N_("plain"): "plain", N_("gated"): "gated"},
        "plain",
        N_("Two matrices, or three with a gate."),
    )
    # One layer has no activation, so choosing one brings the two layers back.
    activation = toy.activation_setting(tuple(ACTIVATIONS), clears=("layers",))
    layers = toy.layers_setting(_layer_options)
    expansion = toy.expansion_setting()
    token = toy.token_setting()
    weights = choice(
        N_("Weights"),
        {N_("from the seed"): "random", N_("these, with a self-check"): "these"},
        "random",
        N_("How the program gets the lesson’s weights."),
        live_only=True,
    )


@dataclass(frozen=True)
class Chosen:
    seed: int
    network: str
    activation: ActivationName
    layers: int
    expansion: int

    def build(self) -> Network:
        block = toy.block(self.seed)
        make = block.gated_ffn if self.network == "gated" else block.ffn
        return Network(make(self.expansion, self.activation), merged=self.layers == 1)


def arrays(sentence: str, token: int, chosen: Chosen) -> Trace:
    x, network = toy.input_rows(sentence, chosen.seed)[token], chosen.build()
    return Trace(x, x[:0], x[:0], network.run(x)) if network.merged else network.ffn.trace(x)


def definition(framework: str, chosen: Chosen, weights: str) -> Frame:
    code = source.definition(framework, chosen.build(), chosen.seed, written_out=weights == "these")
    return Frame(html={"listing": _listing(code)})


def run(sentence: str, token: int, framework: str, chosen: Chosen, weights: str) -> Frame:
    trace = arrays(sentence, token, chosen)
    expected = trace.output if weights == "these" else None
    code = source.run(framework, chosen.network == "gated", trace.x, expected)
    return Frame(
        html={
            "run": _listing(code),
            "word": say.word(sentence.split()[token]),
            "output": say.output(trace.output.tolist()),
        }
    )


def _listing(code: str) -> Markup:
    # Thousands of weights gain nothing from colour, and would take long to give it.
    pieces = re.split(r"((?:^    [-\d\[].*\n)+)", code.rstrip("\n") + "\n", flags=re.MULTILINE)
    coloured = (escape(p) if i % 2 else _highlighted(p) for i, p in enumerate(pieces))
    listing: Markup = say.listing(Markup().join(coloured))
    return listing


@remembered(megabytes=8)
def _highlighted(code: str) -> Markup:
    return Markup(highlight(code, _LEXER, _FORMATTER))
