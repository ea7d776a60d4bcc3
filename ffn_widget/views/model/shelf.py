"""The models that visitors may use. Recorded answers come at once; others from the model's lane."""

from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import PurePath
from typing import Any

from ffn_widget.errors import InputError
from ffn_widget.models.files import ModelFiles
from ffn_widget.models.loading import load_files
from ffn_widget.models.memories import Memories
from ffn_widget.models.model import Model
from ffn_widget.models.recording import GPT2, SHIPPED_PROMPTS, Recording, key, sentences
from ffn_widget.models.study import Ask, Study
from ffn_widget.ui import work
from ffn_widget.ui.settings import Offer

_TITLES = {GPT2: "GPT-2"}


class Shelf:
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
        self._models: dict[str, Model] = {}
        self._memories: dict[str, Memories] = {}
        # A study holds every block's trace, up to 120 MB. An answer is at most 30 KB.
        self._study = lru_cache(maxsize=4)(self._new_study)
        self._answer = lru_cache(maxsize=1024)(self._new_answer)

    @property
    def titles(self) -> dict[str, str]:
        return {name: _TITLES.get(s, PurePath(s).name) for name, s in self._sources.items()}

    def examples(self, name: str) -> list[str]:
        return list(self._recorded.get(self._sources[name]) or SHIPPED_PROMPTS[GPT2])

    def is_recorded(self, name: str, prompt: str) -> bool:
        return prompt in self._recorded.get(self._sources[name], {})

    def load(self, name: str, may_download: bool) -> Model:
        """Each model has one lane with one thread, so it is loaded once."""
        source, title = self._sources[name], self.titles[name]
        if source not in self._offered:
            raise InputError(f"This server does not run {title}. Only its recorded examples work.")
        if name not in self._models:
            work.slow(f"model {name}", f"Looking for {title}")
            files = ModelFiles(source, work.report)
            if not may_download and (size := files.download_size()):
                message = f"This needs {title} itself, which the server downloads once."
                raise Offer(message, f"Download {size / 1e6:,.0f} MB", {"download": "yes"})
            work.report(f"Loading {title}")
            self._models[name] = load_files(files)
        return self._models[name]

    def ask(self, name: str, prompt: str) -> Ask:
        return partial(self._ask, name, prompt)

    def _ask(self, name: str, prompt: str, question: str, *arguments: Any) -> Any:
        recorded = self._recorded.get(self._sources[name], {}).get(prompt, {})
        return recorded.get(key(question, *arguments)) or self._answer(
            name, prompt, question, arguments
        )

    def _new_answer(self, name: str, prompt: str, question: str, arguments: tuple[Any, ...]) -> Any:
        work.slow(f"model {name}", f"Running {self.titles[name]}")
        return self._study(name, prompt)(question, *arguments)

    def _new_study(self, name: str, prompt: str) -> Study:
        return Study(self._models[name], prompt, partial(self._read_sentences, name))

    def _read_sentences(self, name: str) -> Memories:
        if name not in self._memories:
            self._memories[name] = Memories(self._models[name], sentences(), work.report)
        return self._memories[name]
