"""Records a model's answers for some prompts, so that the model view works without the model."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import product
from typing import Any

from ffn_widget.errors import InputError, quoted
from ffn_widget.models.answers import (
    GPT2,
    SHIPPED,
    SHIPPED_PROMPTS,
    SILENCED,
    SWAPS,
    Recording,
    key,
    readable_units,
    sign_of,
    write,
)
from ffn_widget.models.controls import Controls, standard
from ffn_widget.models.files import ModelFiles, Progress, quietly
from ffn_widget.models.loading import load_files
from ffn_widget.models.model_analysis import ModelAnalysis
from ffn_widget.models.prompt_analysis import PromptAnalysis

MAX_PROMPTS = 50


def record(
    source: str | None,
    prompts: Sequence[str] | None,
    progress: Progress,
    controls: Mapping[str, Controls] = {},
) -> Recording:
    """Every answer that the model view can show. What is not given is as in the first example.

    The prompts that `controls` names are recorded too, after the others.
    """
    source = source or GPT2
    prompts = list(dict.fromkeys([*(prompts or ()), *controls])) or SHIPPED_PROMPTS[GPT2][:1]
    if len(prompts) > MAX_PROMPTS:
        raise InputError(f"At most {MAX_PROMPTS} prompts can be recorded, not {len(prompts)}.")
    tried = {prompt: standard(prompt, controls.get(prompt, ())) for prompt in prompts}
    shared = ModelAnalysis(load_files(ModelFiles(source, progress)))
    for text in [*prompts, *(text for group in tried.values() for _, text in group)]:
        try:
            shared.count_tokens(text)  # Refuse a bad one before the long part.
        except InputError as error:
            raise InputError(f"Cannot record {quoted(text)}. {error}") from error
    shared.memories.read(progress)
    answers = {}
    for number, prompt in enumerate(prompts, start=1):
        report = partial(progress, f"Recording prompt {number} of {len(prompts)}")
        (analysis,) = PromptAnalysis.each(shared, [prompt])
        answers[prompt] = _every_answer(analysis, tried[prompt], report)
    return Recording(source, answers)


def _every_answer(
    analysis: PromptAnalysis, controls: Controls, progress: Callable[[float], None]
) -> dict[str, Any]:
    answers: dict[str, Any] = {key("controls"): controls}

    def ask(question: str, *arguments: Any) -> Any:
        if (name := key(question, *arguments)) not in answers:
            answers[name] = analysis(question, *arguments)
        return answers[name]

    overview = ask("overview")
    blocks = range(overview["blocks"])
    for block in blocks:
        ask("collapse", block)
        for position in range(len(overview["tokens"])):
            for unit in readable_units(ask, block, position):
                for question in ("memory", "contexts"):
                    ask(question, block, unit, sign_of(ask, block, position, unit))
    # In this order each swap resumes from the run without one.
    edits = list(product(SILENCED, [None, *product(blocks, SWAPS)]))
    for done, (silence, swap) in enumerate(edits):
        progress(done / len(edits))
        ask("outcome", silence, swap)
        ask("elsewhere", controls, silence, swap)
    ask("baseline", controls)
    return answers


if __name__ == "__main__":  # make recordings
    write(SHIPPED, [record(*each, quietly) for each in SHIPPED_PROMPTS.items()])
