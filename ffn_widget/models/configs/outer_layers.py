"""The parameters before the first block and after the last: embeddings, and heads."""

from functools import partial

from ffn_widget.common.language import N_
from ffn_widget.models.configs.architecture import Sheet
from ffn_widget.models.configs.keys import Keys


def embeddings(s: Sheet, keys: Keys) -> None:
    s = s.once().given(positions=s.a.positions, segments=keys.optional("type_vocab_size"))
    s.add("embeddings", N_("tokens"), "vocabulary × d")
    s.add("embeddings", N_("positions"), "positions × d")
    s.add("embeddings", N_("segments"), "segments × d")


def final_norm(s: Sheet, keys: Keys) -> None:
    s.once().add_norms(N_("after the last block"))


def first_norm(s: Sheet, keys: Keys) -> None:
    s.once().add_norms(N_("before the first block"))


def block_embeddings(s: Sheet, keys: Keys) -> None:
    """Small Gemma 4 models give each token a further short row for every block."""
    if size := keys.optional("hidden_size_per_layer_input"):
        s = s.given(short_row=size, vocabulary=keys.size("vocab_size_per_layer_input"))
        s.once().add(
            "embeddings", N_("a short row for each block"), "vocabulary × blocks × short row"
        )
        s.once().add("embeddings", N_("from the token’s row to those"), "d × blocks × short row")
        s.add("embeddings", N_("from the short row into the block"), "2 × d × short row")
        s.once().add("norms", N_("on the short rows"), "short row")
        s.add_norms(N_("after the short row"))


def output_layer(s: Sheet, keys: Keys) -> None:
    s.once().add("embeddings", N_("output layer"), "vocabulary × d", not s.a.tied)


def _layer(s: Sheet, name: str) -> None:
    s.once().add("embeddings", name, "(d + 1) × d" if s.a.out_bias else "d × d")


def masked_words(s: Sheet, keys: Keys) -> None:
    _layer(s, N_("layer before the output"))
    s.once().add_norms(N_("before the output"))
    output_layer(s, keys)
    # Untied, transformers keeps a second copy of the biases.
    biases = "vocabulary" if s.a.tied else "2 × vocabulary"
    s.once().add("embeddings", N_("output biases"), biases, s.a.out_bias)


def pooler(s: Sheet, keys: Keys) -> None:
    _layer(s, N_("pooler"))


def classifier(s: Sheet, keys: Keys, outputs: int | None = None, bias: bool = True) -> None:
    if not outputs:
        names = keys.config.get("id2label")
        named = len(names) if isinstance(names, dict) else 0
        keys.used["num_labels"] = outputs = keys.size("num_labels", named or 2)
    s = s.once().given(labels=outputs)
    s.add("embeddings", N_("classifier"), "d × labels")
    s.add("embeddings", N_("classifier’s biases"), "labels", bias)


classifier_without_biases = partial(classifier, bias=False)
one_score, two_scores = partial(classifier, outputs=1), partial(classifier, outputs=2)
