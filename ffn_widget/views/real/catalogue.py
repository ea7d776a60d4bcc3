"""The models that visitors may use. Recorded answers come at once; others from the model's lane."""

from collections.abc import Sequence
from functools import partial
from pathlib import PurePath
from typing import Any

from ffn_widget.errors import InputError
from ffn_widget.models.answers import GPT2, SHIPPED_PROMPTS, Ask, Recording, key
from ffn_widget.models.controls import Controls, standard
from ffn_widget.models.files import ModelFiles
from ffn_widget.models.loading import Loader, in_units
from ffn_widget.models.model_analysis import ModelAnalysis
from ffn_widget.models.prompt_analysis import PromptAnalysis
from ffn_widget.ui import stand_ins, work
from ffn_widget.ui.cache import Cache, remembered
from ffn_widget.ui.settings import Offer

_TITLES = {GPT2: "GPT-2"}
# An analysis holds every block's rows: in GPT-2, 0.4 MB for a token.
ANALYSES_MEGABYTES = 300
BATCH_PROMPTS = 16  # More would be little quicker, and keep the first in line waiting.
BATCH_TOKENS = 192


class Catalogue:
    """Visitors know a model by its short name, so that a link never shows a folder's path."""

    def __init__(self, recordings: Sequence[Recording], offered: Sequence[str]) -> None:
        self._sources: dict[str, str] = {}
        for source in dict.fromkeys([*(each.model for each in recordings), *offered]):
            name = PurePath(source).name.lower()
            self._sources[f"{name}-{len(self._sources)}" if name in self._sources else name] = (
                source
            )
        self._recorded = {each.model: each.answers for each in recordings}
        self._offered = offered
        self._models: dict[str, ModelAnalysis] = {}
        self._analyses: Cache[PromptAnalysis] = Cache(ANALYSES_MEGABYTES)
        self._answer = remembered(megabytes=32)(self._new_answer)

    @property
    def titles(self) -> dict[str, str]:
        return {name: _TITLES.get(s, PurePath(s).name) for name, s in self._sources.items()}

    def examples(self, name: str) -> list[str]:
        return list(self._recorded.get(self._sources[name]) or SHIPPED_PROMPTS[GPT2])

    def _recording(self, name: str, prompt: str) -> dict[str, Any]:
        return self._recorded.get(self._sources[name], {}).get(prompt, {})

    def is_recorded(self, name: str, prompt: str) -> bool:
        return bool(self._recording(name, prompt))

    def controls(self, name: str, prompt: str) -> Controls:
        recorded = self._recording(name, prompt).get(key("controls"))
        return tuple(map(tuple, recorded)) if recorded else standard(prompt)

    def load(self, name: str, may_download: bool) -> ModelAnalysis:
        """Each model has one lane with one thread, so it is loaded once."""
        source, title = self._sources[name], self.titles[name]
        if source not in self._offered:
            raise InputError(
                f"This lesson does not run {title}: only its recorded examples work. "
                "A teacher can record others: ffn-widget export with --prompt or --controls."
            )
        if name not in self._models:
            work.slow(f"model {name}", f"Looking for {title}", need=("load", name))
            files = ModelFiles(source, work.reporter())
            loader = Loader(files)
            if not may_download and (size := files.download_size()):
                message = (
                    f"This needs {title} itself, which the server downloads once. "
                    f"It takes {in_units(loader.memory)} of memory."
                )
                raise Offer(message, f"Download {in_units(size)}", {"download": "yes"})
            shared = ModelAnalysis(loader.load(), work.report)
            shared.memories.recall()
            self._models[name] = shared
        return self._models[name]

    def ask(self, name: str, prompt: str) -> Ask:
        return partial(self._ask, name, prompt)

    def _ask(self, name: str, prompt: str, question: str, *arguments: Any) -> Any:
        if (recorded := self._recording(name, prompt).get(key(question, *arguments))) is not None:
            return recorded
        if question == "contexts":
            return self._contexts(name, *arguments)
        return self._answer(name, prompt, question, arguments)

    def _contexts(self, name: str, block: int, unit: int, sign: int) -> list[list[Any]] | None:
        """None stands in while the sentences are read, in a lane that holds up no prompt."""
        memories = self._models[name].memories
        if not memories.ready:
            if stand_ins.use_one():
                return None
            work.slow(f"reading {name}", "Reading the sentences", need=name)
            memories.read(work.report)
        return memories.contexts(block, unit, sign)

    def _new_answer(self, name: str, prompt: str, question: str, arguments: tuple[Any, ...]) -> Any:
        work.slow(f"model {name}", f"Running {self.titles[name]}", need=prompt)
        analysis = self._analyses.get((name, prompt)) or self._analyse_with_others(name, prompt)
        return analysis(question, *arguments)

    def _analyse_with_others(self, name: str, prompt: str) -> PromptAnalysis:
        """The prompts that wait behind this one are run with it."""
        shared = self._models[name]
        room = BATCH_TOKENS - shared.count_tokens(prompt)

        def fits(need: object) -> bool:
            nonlocal room
            if not isinstance(need, str) or need == prompt or (name, need) in self._analyses:
                return False
            room -= shared.count_tokens(need)
            return room >= 0

        prompts = [prompt, *work.other_needs(BATCH_PROMPTS - 1, fits)]
        analyses = PromptAnalysis.each(shared, prompts)
        for text, analysis in reversed(list(zip(prompts, analyses, strict=True))):
            self._analyses.put((name, text), analysis, size=analysis.nbytes)
        return analyses[0]
