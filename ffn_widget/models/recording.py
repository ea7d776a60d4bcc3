"""Records a model's answers for some prompts, so that its views work without the model."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from itertools import product
from typing import Any

from ffn_widget.common.errors import InputError, quoted
from ffn_widget.models.answers import (
    GPT2,
    PREDICTION_PROMPTS,
    SHIPPED,
    SHIPPED_PROMPTS,
    SHIPPED_REWRITES,
    SILENCED,
    SWAPS,
    Recording,
    key,
    readable_units,
    shipped_rewrites,
    sign_of,
    write,
)
from ffn_widget.models.controls import Controls, standard
from ffn_widget.models.files import ModelFiles, Progress, quietly
from ffn_widget.models.loading import load_files, load_model
from ffn_widget.models.model import Model
from ffn_widget.models.model_analysis import ModelAnalysis
from ffn_widget.models.prompt_analysis import PromptAnalysis
from ffn_widget.models.rewrite_analysis import RewriteAnalysis
from ffn_widget.models.rewrites import rewrite_examples

MAX_PROMPTS = 50


def record(
    source: str | None,
    prompts: Sequence[str] | None,
    progress: Progress,
    controls: Mapping[str, Controls] = {},
    last_token_only: Sequence[str] = (),
) -> Recording:
    """Every answer that the views can show. What is not given is as in the first example.

    The prompts that `controls` names are recorded too, after the others. The rewrites are
    the built-in ones, and take long, so they are made only if a view asks for them.
    """
    source = source or GPT2
    prompts = list(dict.fromkeys([*(prompts or ()), *controls])) or SHIPPED_PROMPTS[GPT2][:1]
    if len(prompts) > MAX_PROMPTS:
        raise InputError(f"At most {MAX_PROMPTS} prompts can be recorded, not {len(prompts)}.")
    tried = {prompt: standard(prompt, controls.get(prompt, ())) for prompt in prompts}
    shared = ModelAnalysis(load_files(ModelFiles(source, progress)))
    for text in [*prompts, *(text for group in tried.values() for _, text in group)]:
        try:
            shared.encoder(text)  # Refuse a bad one before the long part.
        except InputError as error:
            raise InputError(f"Cannot record {quoted(text)}. {error}") from error
    shared.memories.read(progress)
    answers = {}
    for number, prompt in enumerate(prompts, start=1):
        report = partial(progress, f"Recording prompt {number} of {len(prompts)}")
        analysis = PromptAnalysis(shared, prompt)
        answers[prompt] = _every_answer(analysis, tried[prompt], prompt in last_token_only, report)
    if source in SHIPPED_PROMPTS:
        return Recording(source, answers, cache(partial(shipped_rewrites, source)))
    return Recording(source, answers, cache(partial(record_rewrites, shared.model, progress)))


def record_rewrites(model: Model, progress: Progress) -> dict[str, Any]:
    analysis, blocks, answers = RewriteAnalysis(model), len(model.weights.blocks), {}
    for block, case, whiten in product(range(blocks), rewrite_examples(), (True, False)):
        progress("Recording the rewrites", block / blocks)
        answers[case.key(block, whiten)] = analysis(case, block, whiten)
    return answers


def _every_answer(
    analysis: PromptAnalysis, controls: Controls, last_only: bool, progress: Callable[[float], None]
) -> dict[str, Any]:
    answers: dict[str, Any] = {key("controls"): controls}

    def ask(question: str, *arguments: Any) -> Any:
        if (name := key(question, *arguments)) not in answers:
            answers[name] = analysis(question, *arguments)
        return answers[name]

    overview = ask("overview")
    blocks, positions = range(overview["blocks"]), range(len(overview["tokens"]))
    ask("contributions")
    for block in blocks:
        ask("collapse", block)
        for position in positions[-1:] if last_only else positions:
            for unit in readable_units(ask, block, position):
                for question in ("memory", "contexts"):
                    ask(question, block, unit, sign_of(ask, block, position, unit))
    edits = list(product(SILENCED, [None, *product(blocks, SWAPS)]))
    for done, (silence, swap) in enumerate(edits):
        progress(done / len(edits))
        ask("outcome", silence, swap)
        ask("elsewhere", controls, silence, swap)
    ask("baseline", controls)
    return answers


def _remake_shipped() -> None:
    answers, rewrites = {}, {}
    for source, prompts in SHIPPED_PROMPTS.items():
        answers[source] = record(source, prompts, quietly, {}, PREDICTION_PROMPTS).answers
        rewrites[source] = record_rewrites(load_model(source), quietly)
    write(SHIPPED, answers)
    write(SHIPPED_REWRITES, rewrites)


if __name__ == "__main__":  # make recordings
    _remake_shipped()
