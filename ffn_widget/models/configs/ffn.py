"""The parameters of FFNs, alone or as a mixture of experts."""

from collections.abc import Iterable

from ffn_widget.common.language import N_
from ffn_widget.models.configs.architecture import Experts, Sheet
from ffn_widget.models.configs.keys import MAX_BLOCKS, Keys

# The first four functions say which blocks have experts.


def every_block(keys: Keys, blocks: int) -> Iterable[int]:
    return range(blocks)


def if_enabled(keys: Keys, blocks: int) -> Iterable[int]:
    return range(blocks if keys.flag("enable_moe_block") else 0)


def after_the_first(keys: Keys, blocks: int) -> Iterable[int]:
    usual = range(keys.optional("first_k_dense_replace", most=MAX_BLOCKS), blocks)
    return keys.blocks_of_kind("mlp_layer_types", "sparse", "dense", blocks, usual)


def at_steps(keys: Keys, blocks: int) -> Iterable[int]:
    step, listed = keys.size("decoder_sparse_step", 1), keys.block_numbers("moe_layers")
    chosen = set(range(step - 1, blocks, step) if listed is None else listed) & set(range(blocks))
    dense = keys.block_numbers("mlp_only_layers") or []
    return () if keys.get("num_experts") == 0 else chosen - set(dense)


def read_experts(keys: Keys, blocks: frozenset[int]) -> Experts | None:
    if not blocks:
        return None
    held, width = keys.size("num_experts"), keys.size("moe_intermediate_size")
    shared = keys.optional("shared_expert_intermediate_size")
    shared += keys.optional("n_shared_experts") * width
    return Experts(held, keys.size("num_experts_per_tok", most=held), width, shared, blocks)


def _network(s: Sheet, each: str = "", biases: bool = True) -> None:
    a = s.a
    twice = "2 × " if a.gated else ""
    s.add("ffn", N_("weights"), f"{each}{3 if a.gated else 2} × d × width")
    s.add("ffn", N_("hidden biases"), f"{each}{twice}width", a.ffn_bias and biases)
    s.add("ffn", N_("output biases"), f"{each}d", a.ffn_bias and biases)


def _mixture(s: Sheet, biases: bool = False) -> None:
    if experts := s.a.experts:
        s = s.given(experts=experts.number, width=experts.width)
        _network(s.within(experts.blocks, N_("experts")), "experts × ", biases)
        if experts.shared_width:
            _network(
                s.within(experts.blocks, N_("shared expert")).given(width=experts.shared_width)
            )
        s = s.within(experts.blocks)
        s.add("ffn", N_("router"), "d × experts")
        s.add("ffn", N_("router’s biases"), "experts", s.a.ffn_bias and biases)


def plain(s: Sheet, keys: Keys) -> None:
    """Each block has one FFN, or else a mixture."""
    experts = s.a.experts
    _mixture(s)
    _network(s.within(set(range(s.a.blocks)) - experts.blocks, N_("one FFN")) if experts else s)


def biased_experts(s: Sheet, keys: Keys) -> None:
    _mixture(s, biases=True)


def shared_gate(s: Sheet, keys: Keys) -> None:
    """Qwen weighs its shared expert by one more score."""
    if s.a.experts:
        s.within(s.a.experts.blocks, N_("shared expert")).add("ffn", N_("gate"), "d")


def beside_experts(s: Sheet, keys: Keys) -> None:
    """Gemma 4 keeps one FFN beside any experts, and may double it where keys are borrowed."""
    a = s.a
    _mixture(s)
    if a.experts:
        s.given(experts=a.experts.number).add("ffn", N_("router’s scales"), "(d + experts)")
        s.add_norms(N_("around the experts"), 3)
    borrowing = keys.optional("num_kv_shared_layers", most=a.blocks)
    narrow = a.blocks - (borrowing if keys.flag("use_double_wide_mlp") else 0)
    _network(s.within(range(narrow), N_("one FFN") if a.experts else ""))
    _network(s.within(range(narrow, a.blocks), N_("twice as wide")).given(width=2 * a.width))
