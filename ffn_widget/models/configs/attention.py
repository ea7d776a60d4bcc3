"""The parameters of each kind of attention."""

from collections import defaultdict

from ffn_widget.common.errors import InputError
from ffn_widget.common.language import N_, _, grouped
from ffn_widget.models.configs.architecture import Sheet
from ffn_widget.models.configs.keys import Keys


def check_groups(heads: int, kv_heads: int, key: str) -> int:
    if heads % kv_heads:
        raise InputError(
            _(
                "%(heads)s heads cannot share %(key_heads)s key heads equally: “%(key)s” must "
                "divide the number of heads.",
                heads=grouped(heads),
                key_heads=grouped(kv_heads),
                key=key,
            )
        )
    return kv_heads


def _projections(s: Sheet, keys: bool = True, values: bool = True) -> None:
    """Some blocks borrow their keys and values, and some use their keys as values."""
    a, both, alone = s.a, keys and values, keys and not values
    s.add("attention", N_("query and output weights"), "2 × d × heads × head size")
    s.add("attention", N_("key and value weights"), "2 × d × key heads × head size", both)
    s.add("attention", N_("key weights"), "d × key heads × head size", alone)
    s.add("attention", N_("query biases"), "heads × head size", a.qkv_bias)
    s.add("attention", N_("key and value biases"), "2 × key heads × head size", both and a.qkv_bias)
    s.add("attention", N_("key biases"), "key heads × head size", alone and a.qkv_bias)
    s.add("attention", N_("output biases"), "d", a.out_bias)
    s.add("norms", N_("on queries and keys"), "2 × head size", a.qk_norms and keys)
    s.add("norms", N_("on queries"), "head size", a.qk_norms and not keys)


def plain(s: Sheet, keys: Keys) -> None:
    _projections(s)


def sinks(s: Sheet, keys: Keys) -> None:
    """gpt-oss lets each head attend to nothing, by a learned score."""
    s.add("attention", N_("sinks"), "heads")


def wide_norms(s: Sheet, keys: Keys) -> None:
    """OLMo norms all heads' queries together, and their keys."""
    s.add("norms", N_("on queries and keys"), "(heads + key heads) × head size")


def latent(s: Sheet, keys: Keys) -> None:
    """DeepSeek narrows a row to a low rank before it makes queries, keys and values."""
    rank = keys.optional("q_lora_rank")
    s = s.given(
        query_rank=rank,
        key_rank=keys.size("kv_lora_rank"),
        plain=keys.size("qk_nope_head_dim", least=0),
        rotary=keys.size("qk_rope_head_dim", least=0),
        value_size=keys.size("v_head_dim"),
    )
    s.add("attention", N_("query weights"), "d × heads × (plain + rotary)", not rank)
    s.add("attention", N_("queries, narrowing"), "d × query rank")
    s.add("attention", N_("queries, widening"), "query rank × heads × (plain + rotary)")
    s.add("attention", N_("keys and values, narrowing"), "d × (key rank + rotary)")
    s.add("attention", N_("keys and values, widening"), "key rank × heads × (plain + value size)")
    s.add("attention", N_("output weights"), "heads × value size × d")
    s.add("attention", N_("narrowing biases"), "(query rank + key rank + rotary)", s.a.qkv_bias)
    s.add("attention", N_("output biases"), "d", s.a.out_bias)
    s.add("norms", N_("on the narrowed rows"), "(query rank + key rank)")


def indexer(s: Sheet, keys: Keys) -> None:
    """DeepSeek-V3.2 scores the earlier tokens with small heads, and attends only to the best."""
    s = s.within(range(s.a.blocks), N_("indexer")).given(
        query_rank=keys.size("q_lora_rank"),
        heads=keys.size("index_n_heads"),
        head_size=keys.size("index_head_dim"),
    )
    s.add("attention", N_("query weights"), "query rank × heads × head size")
    s.add("attention", N_("key weights, and each head’s share"), "d × (head size + heads)")
    s.add("norms", N_("on the keys"), "2 × head size")


def _full_blocks(keys: Keys, blocks: int, other: str, every: int) -> set[int]:
    """The blocks with full attention, in a family whose other blocks have another kind."""
    usual = range(every - 1, blocks, every)
    return keys.blocks_of_kind("layer_types", "full_attention", other, blocks, usual)


def mostly_linear(s: Sheet, keys: Keys) -> None:
    """Qwen3.5 has gated attention in a few blocks, and a running state in the others."""
    a = s.a
    some = _full_blocks(keys, a.blocks, "linear_attention", keys.size("full_attention_interval"))
    full = s.within(some, N_("full"))
    _projections(full)
    full.add("attention", N_("gate weights"), "d × heads × head size")
    full.add("attention", N_("gate biases"), "heads × head size", a.qkv_bias)

    heads, size = keys.size("linear_num_value_heads"), keys.size("linear_value_head_dim")
    s = s.within(set(range(a.blocks)) - some, N_("linear")).given(
        keys=keys.size("linear_num_key_heads") * keys.size("linear_key_head_dim"),
        values=heads * size,
        value_heads=heads,
        value_size=size,
        kernel=keys.size("linear_conv_kernel_dim"),
    )
    s.add("attention", N_("query, key and value weights"), "d × (keys + keys + values)")
    s.add("attention", N_("convolution"), "kernel × (keys + keys + values)")
    s.add("attention", N_("gate and output weights"), "2 × d × values")
    s.add("attention", N_("rates of writing and forgetting"), "2 × (d + 1) × value heads")
    s.add("norms", N_("on the values"), "value size")


def local_and_global(s: Sheet, keys: Keys) -> None:
    """Gemma 4's global blocks have larger heads, and its last blocks may borrow their keys."""
    a = s.a
    full = _full_blocks(keys, a.blocks, "sliding_attention", every=6) | {a.blocks - 1}
    keys_are_values = keys.flag("attention_k_eq_v")
    borrowing = a.blocks - keys.optional("num_kv_shared_layers", most=a.blocks)
    if "per_layer_config" in keys.config:
        heads = _heads_by_block(s, keys)
    else:
        key = "num_global_key_value_heads"
        kv_heads = keys.size(key, a.kv_heads) if keys_are_values else a.kv_heads
        larger = keys.size("global_head_dim"), check_groups(a.heads, kv_heads, key)
        heads = dict.fromkeys(full, larger)

    kinds = defaultdict(list)
    for block in range(a.blocks):
        sizes = heads.get(block, (a.head_size, a.kv_heads))
        kinds[block in full, block >= borrowing, sizes].append(block)
    for (is_full, borrows, (size, kv_heads)), blocks in kinds.items():
        if borrows:
            label = N_("global, borrowed keys") if is_full else N_("local, borrowed keys")
        else:
            label = N_("global") if is_full else N_("local")
        kind = s.within(blocks, label).given(head_size=size, key_heads=kv_heads)
        _projections(kind, keys=not borrows, values=not (is_full and keys_are_values))


def _heads_by_block(s: Sheet, keys: Keys) -> dict[int, tuple[int, int]]:
    """Head size and key heads, as transformers writes them when it saves a config."""
    usual = {"head_dim": s.a.head_size, "num_key_value_heads": s.a.kv_heads}
    table, heads = keys.get("per_layer_config") or {}, {}
    refusal = keys.refusal(
        "per_layer_config", _("a table of each block’s head_dim and num_key_value_heads")
    )
    if not isinstance(table, dict):
        raise refusal
    for block, own in table.items():
        numbered = str(block).isdecimal() and len(str(block)) < 10
        if not (numbered and isinstance(own, dict) and own.keys() <= usual.keys()):
            raise refusal
        size, kv_heads = map(Keys(own, usual, {}, {}).size, usual)
        heads[int(block)] = size, check_groups(s.a.heads, kv_heads, "per_layer_config")
    return heads


def encoder_and_decoder(s: Sheet, keys: Keys) -> None:
    """T5's decoder blocks also attend to the encoder. Each stack scores distances, once."""
    _projections(s)
    decoder = s.within(range(keys.size("num_hidden_layers"), s.a.blocks), N_("to the encoder"))
    _projections(decoder)
    decoder.add_norms(N_("before it"))
    s = s.once().given(
        stacks=2 if decoder.blocks else 1, distances=keys.size("relative_attention_num_buckets")
    )
    s.add("attention", N_("scores for distance"), "stacks × distances × heads")
    s.add("norms", N_("after each stack"), "stacks × d")
