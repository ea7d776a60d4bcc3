"""Records a model's answers for some prompts, so that its views work without the model."""

from collections.abc import Mapping, Sequence
from functools import cache, partial
from itertools import permutations, product
from typing import Any

from ffn_widget.common.errors import InputError, quoted
from ffn_widget.jobs.progress import Listener, reporter, reporting_to, stage
from ffn_widget.models import answers, rewrites
from ffn_widget.models.answers import GPT2, SHIPPED_PROMPTS, SILENCED, SWAPS, Recording, key
from ffn_widget.models.controls import Controls, standard
from ffn_widget.models.loading import load_model
from ffn_widget.models.model import Model
from ffn_widget.models.model_analysis import ModelAnalysis
from ffn_widget.models.prompt_analysis import PromptAnalysis
from ffn_widget.models.rewrite_analysis import analyse_rewrite

MAX_PROMPTS = 50


def record(
    source: str | Model | None,
    prompts: Sequence[str] | None,
    controls: Mapping[str, Controls] = {},
    details: Mapping[str, str] = {},
) -> Recording:
    """Every answer that the views can show. What is not given is as in the first example.

    The prompts that `controls` names are recorded too, after the others. The rewrites take long,
    so they are made only if a view asks for them. views/real/prompts.toml explains `details`.
    """
    source = source or GPT2
    usual = source.encoder.examples() if isinstance(source, Model) else [*SHIPPED_PROMPTS[GPT2]][:1]
    prompts = list(dict.fromkeys([*(prompts or ()), *controls]) or usual)
    if len(prompts) > MAX_PROMPTS:
        raise InputError(f"At most {MAX_PROMPTS} prompts can be recorded, not {len(prompts)}.")
    model = source if isinstance(source, Model) else load_model(source)
    shared = ModelAnalysis(model)
    for text in [*prompts, *(text for group in controls.values() for _, text in group)]:
        try:
            shared.encoder(text)  # Refuse a bad one before the long part.
        except InputError as error:
            raise InputError(f"Cannot record {quoted(text)}. {error}") from error
    shared.contexts.read()
    recorded = {}
    for number, prompt in enumerate(prompts, start=1):
        doing = f"Recording prompt {number} of {len(prompts)}"
        analysis, detail = PromptAnalysis(shared, prompt), details.get(prompt, "full")
        tried = model.encoder.usable(standard(prompt, controls.get(prompt, ())), prompt)
        recorded[prompt] = _every_answer(analysis, tried, detail, doing)
    if isinstance(source, Model):
        case = rewrites.own_case(model.encoder)
        later = cache(partial(record_rewrites, shared, reporter(), [case]))
        return Recording(model.name, recorded, later, case)
    if source in SHIPPED_PROMPTS:
        return Recording(source, recorded, cache(partial(answers.shipped_rewrites, source)))
    return Recording(source, recorded, cache(partial(record_rewrites, shared, reporter())))


def record_rewrites(
    shared: ModelAnalysis,
    tell: Listener,
    own: Sequence[rewrites.RewriteCase] = (),
    every_pair: bool = False,
) -> dict[str, Any]:
    """The examples are recorded in every block, and the other pairs of people in the usual one."""
    blocks, found = len(shared.model.weights.blocks), {}
    cases = list(own) or [rewrites.rewrite_case(each) for each in rewrites.rewrite_examples()]
    pairs = [
        rewrites.rewrite_case(case, *names)
        for case in rewrites.rewrite_examples()
        for names in permutations(rewrites.namesakes(case.subject), 2)
    ]
    for block in range(blocks):
        has_pairs = every_pair and block == rewrites.usual_block(blocks)
        with reporting_to(tell), stage("Recording the rewrites", block / blocks):
            for case, whiten in product(cases + pairs * has_pairs, (True, False)):
                found[case.key(block, whiten)] = analyse_rewrite(shared, case, block, whiten)
    return found


def _every_answer(
    analysis: PromptAnalysis, controls: Controls, detail: str, doing: str
) -> dict[str, Any]:
    found: dict[str, Any] = {key("controls"): controls}

    def ask(question: str, *arguments: Any) -> Any:
        if (name := key(question, *arguments)) not in found:
            found[name] = analysis(question, *arguments)
        return found[name]

    overview, is_brief = ask("overview"), detail == "brief"
    blocks, positions = range(overview["blocks"]), range(len(overview["tokens"]))
    ask("contributions")
    for block, position in product(blocks, positions if detail == "full" else positions[-1:]):
        ask("collapse", block)
        for unit in answers.readable_units(ask, block, position, is_brief):
            for question in ("unit", "contexts"):
                ask(question, block, unit, answers.sign_of(ask, block, position, unit))
    edits = list(product(SILENCED, [None, *product(blocks, () if is_brief else SWAPS)]))
    for done, (silence, swap) in enumerate(edits):
        with stage(doing, done / len(edits)):
            ask("outcome", silence, swap)
            ask("effects", controls, silence, swap)
    return found


def _remake_shipped() -> None:
    prompts, rewritten = {}, {}
    for source, details in SHIPPED_PROMPTS.items():
        prompts[source] = record(source, list(details), {}, details).answers
        shared = ModelAnalysis(load_model(source))
        rewritten[source] = record_rewrites(shared, reporter(), every_pair=source == GPT2)
    answers.write(answers.SHIPPED, prompts)
    answers.write(answers.SHIPPED_REWRITES, rewritten)


if __name__ == "__main__":  # make recordings
    _remake_shipped()
