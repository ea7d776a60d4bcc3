"""Records a model's answers for some prompts, so that its views work without the model."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from itertools import permutations, product
from typing import Any, Literal

from ffn_widget.common.errors import InputError, quoted
from ffn_widget.models.answers import (
    BRIEF_PROMPTS,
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
from ffn_widget.models.rewrite_analysis import analyse_rewrite
from ffn_widget.models.rewrites import (
    RewriteCase,
    main_examples,
    namesakes,
    own_case,
    rewrite_case,
    usual_block,
)

MAX_PROMPTS = 50

# A block's units take 1.3 KB for each token, so most shipped prompts are not recorded in full.
# A brief recording has only the units that push the prediction, and no swapped activations.
Detail = Literal["full", "last token", "brief"]


def record(
    source: str | Model | None,
    prompts: Sequence[str] | None,
    progress: Progress,
    controls: Mapping[str, Controls] = {},
    details: Mapping[str, Detail] = {},
) -> Recording:
    """Every answer that the views can show. What is not given is as in the first example.

    The prompts that `controls` names are recorded too, after the others. The rewrites are
    the built-in ones, and take long, so they are made only if a view asks for them.
    """
    source = source or GPT2
    usual = source.encoder.examples() if isinstance(source, Model) else SHIPPED_PROMPTS[GPT2][:1]
    prompts = list(dict.fromkeys([*(prompts or ()), *controls]) or usual)
    if len(prompts) > MAX_PROMPTS:
        raise InputError(f"At most {MAX_PROMPTS} prompts can be recorded, not {len(prompts)}.")
    model = source if isinstance(source, Model) else load_files(ModelFiles(source, progress))
    shared = ModelAnalysis(model)
    for text in [*prompts, *(text for group in controls.values() for _, text in group)]:
        try:
            shared.encoder(text)  # Refuse a bad one before the long part.
        except InputError as error:
            raise InputError(f"Cannot record {quoted(text)}. {error}") from error
    shared.contexts.read(progress)
    answers = {}
    for number, prompt in enumerate(prompts, start=1):
        report = partial(progress, f"Recording prompt {number} of {len(prompts)}")
        analysis, detail = PromptAnalysis(shared, prompt), details.get(prompt, "full")
        tried = model.encoder.usable(standard(prompt, controls.get(prompt, ())), prompt)
        answers[prompt] = _every_answer(analysis, tried, detail, report)
    if isinstance(source, Model):
        case = own_case(model.encoder)
        rewrites = cache(partial(record_rewrites, shared, progress, [case]))
        return Recording(model.name, answers, rewrites, case)
    if source in SHIPPED_PROMPTS:
        return Recording(source, answers, cache(partial(shipped_rewrites, source)))
    return Recording(source, answers, cache(partial(record_rewrites, shared, progress)))


def record_rewrites(
    shared: ModelAnalysis,
    progress: Progress,
    own: Sequence[RewriteCase] = (),
    every_pair: bool = False,
) -> dict[str, Any]:
    """The main examples in every block. Other pairs of people are recorded in the usual one."""
    blocks, answers = len(shared.model.weights.blocks), {}
    cases = list(own) or [rewrite_case(example) for example in range(len(main_examples()))]
    groups = [namesakes(case.subject) for case in cases if every_pair]
    pairs = [rewrite_case(0, *names) for people in groups for names in permutations(people, 2)]
    for block in range(blocks):
        progress("Recording the rewrites", block / blocks)
        for case, whiten in product(cases + pairs * (block == usual_block(blocks)), (True, False)):
            answers[case.key(block, whiten)] = analyse_rewrite(shared, case, block, whiten)
    return answers


def _every_answer(
    analysis: PromptAnalysis, controls: Controls, detail: Detail, progress: Callable[[float], None]
) -> dict[str, Any]:
    answers: dict[str, Any] = {key("controls"): controls}

    def ask(question: str, *arguments: Any) -> Any:
        if (name := key(question, *arguments)) not in answers:
            answers[name] = analysis(question, *arguments)
        return answers[name]

    overview, is_brief = ask("overview"), detail == "brief"
    blocks, positions = range(overview["blocks"]), range(len(overview["tokens"]))
    ask("contributions")
    for block, position in product(blocks, positions if detail == "full" else positions[-1:]):
        ask("collapse", block)
        for unit in readable_units(ask, block, position, is_brief):
            for question in ("unit", "contexts"):
                ask(question, block, unit, sign_of(ask, block, position, unit))
    edits = list(product(SILENCED, [None, *product(blocks, () if is_brief else SWAPS)]))
    for done, (silence, swap) in enumerate(edits):
        progress(done / len(edits))
        ask("outcome", silence, swap)
        ask("effects", controls, silence, swap)
    return answers


def _remake_shipped() -> None:
    details: dict[str, Detail] = dict.fromkeys(PREDICTION_PROMPTS, "last token")
    details |= dict.fromkeys(BRIEF_PROMPTS, "brief")
    answers, rewrites = {}, {}
    for source, prompts in SHIPPED_PROMPTS.items():
        answers[source] = record(source, prompts, quietly, {}, details).answers
        shared = ModelAnalysis(load_model(source))
        rewrites[source] = record_rewrites(shared, quietly, every_pair=source == GPT2)
    write(SHIPPED, answers)
    write(SHIPPED_REWRITES, rewrites)


if __name__ == "__main__":  # make recordings
    _remake_shipped()
