"""The parameters before the first block and after the last: embeddings, and heads."""

from collections.abc import Callable

from ffn_widget.common.language import N_
from ffn_widget.models.configs.architecture import Sheet
from ffn_widget.models.configs.keys import Keys

Part = Callable[[Sheet, Keys], None]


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


def _output_layer(s: Sheet, keys: Keys) -> None:
    s.once().add("embeddings", N_("output layer"), "vocabulary × d", not s.a.tied)


def _layer(s: Sheet, name: str) -> None:
    s.once().add("embeddings", name, "(d + 1) × d" if s.a.out_bias else "d × d")


def _masked_words(s: Sheet, keys: Keys) -> None:
    _layer(s, N_("layer before the output"))
    s.once().add_norms(N_("before the output"))
    _output_layer(s, keys)
    # Untied, transformers keeps a second copy of the biases.
    biases = "vocabulary" if s.a.tied else "2 × vocabulary"
    s.once().add("embeddings", N_("output biases"), biases, s.a.out_bias)


def _pooler(s: Sheet, keys: Keys) -> None:
    _layer(s, N_("pooler"))


def _classifier(outputs: int | None = None, bias: bool = True) -> Part:
    def part(s: Sheet, keys: Keys) -> None:
        labels = s.once().given(labels=outputs or _labels(keys))
        labels.add("embeddings", N_("classifier"), "d × labels")
        labels.add("embeddings", N_("classifier’s biases"), "labels", bias)

    return part


def _labels(keys: Keys) -> int:
    names = keys.config.get("id2label")
    named = len(names) if isinstance(names, dict) else 0
    keys.used["num_labels"] = labels = keys.size("num_labels", named or 2)
    return labels


# A key is how the name of a model's class ends. The first is taken when the config names none.
Heads = dict[str, tuple[Part, ...]]
DECODER_HEADS: Heads = {
    "ForCausalLM": (_output_layer,),
    "LMHeadModel": (_output_layer,),
    "Model": (),
    "ForSequenceClassification": (_classifier(bias=False),),
    "ForTokenClassification": (_classifier(),),
    "ForQuestionAnswering": (_classifier(2),),
}
ENCODER_HEADS: Heads = {
    "ForMaskedLM": (_masked_words,),
    "ForCausalLM": (_masked_words,),
    "LMHeadModel": (_masked_words,),
    "Model": (_pooler,),
    "ForPreTraining": (_pooler, _masked_words, _classifier(2)),
    "ForNextSentencePrediction": (_pooler, _classifier(2)),
    "ForSequenceClassification": (_pooler, _classifier()),
    "ForMultipleChoice": (_pooler, _classifier(1)),
    "ForTokenClassification": (_classifier(),),
    "ForQuestionAnswering": (_classifier(),),
}
T5_HEADS: Heads = {
    "ForConditionalGeneration": (_output_layer,),
    "WithLMHeadModel": (_output_layer,),
    "Model": (),
    "EncoderModel": (),
}
