"""The models that visitors may use. Recorded answers come at once; others from the model's lane."""

from collections.abc import Hashable
from functools import partial
from pathlib import PurePath
from typing import Any, ClassVar
from weakref import WeakValueDictionary

from ffn_widget.errors import InputError
from ffn_widget.language import _
from ffn_widget.models.answers import GPT2, SHIPPED_PROMPTS, Ask, key, shipped
from ffn_widget.models.controls import Controls, standard
from ffn_widget.models.files import ModelFiles
from ffn_widget.models.loading import Loader, in_units
from ffn_widget.models.model_analysis import ModelAnalysis
from ffn_widget.models.prompt_analysis import PromptAnalysis
from ffn_widget.models.rewrite_analysis import RewriteAnalysis
from ffn_widget.models.rewrites import RewriteCase
from ffn_widget.ui import stand_ins, work
from ffn_widget.ui.cache import Cache, remembered
from ffn_widget.ui.settings import Offer
from ffn_widget.views import Course

_TITLES = {GPT2: "GPT-2"}
# An analysis holds every block's rows: in GPT-2, 0.4 MB for a token.
ANALYSES_MEGABYTES = 300
BATCH_PROMPTS = 16  # More would be little quicker, and keep the first in line waiting.
BATCH_TOKENS = 192


class Catalogue:
    """Visitors know a model by its short name, so that a link never shows a folder's path."""

    _by_course: ClassVar["WeakValueDictionary[int, Catalogue]"] = WeakValueDictionary()

    @classmethod
    def of(cls, course: Course) -> "Catalogue":
        """One for all the course's views, so that a model is loaded once."""
        return cls._by_course.get(id(course)) or cls._by_course.setdefault(id(course), cls(course))

    def __init__(self, course: Course) -> None:
        recordings = course.recordings or shipped()
        offered = list(SHIPPED_PROMPTS) if course.models is None else course.models
        self._course = course  # While this lives, no other course can have its id.
        self._sources: dict[str, str] = {}
        for source in dict.fromkeys([*(each.model for each in recordings), *offered]):
            name = PurePath(source).name.lower()
            self._sources[f"{name}-{len(self._sources)}" if name in self._sources else name] = (
                source
            )
        self._recorded = {each.model: each for each in recordings}
        self._offered = offered
        self._models: dict[str, ModelAnalysis] = {}
        self._analyses: Cache[PromptAnalysis] = Cache(ANALYSES_MEGABYTES)
        self._answer = remembered(megabytes=32)(self._new_answer)
        self._rewriters: dict[str, RewriteAnalysis] = {}
        self._rewrite = remembered(megabytes=8)(self._new_rewrite)

    @property
    def facts(self) -> dict[str, bool]:
        """Whether the examples are the built-in ones, and whether any model can be run."""
        return {"shipped": not self._course.recordings, "runs": bool(self._offered)}

    def runs(self, name: str) -> bool:
        return self._sources[name] in self._offered

    @property
    def titles(self) -> dict[str, str]:
        return {name: _TITLES.get(s, PurePath(s).name) for name, s in self._sources.items()}

    def examples(self, name: str) -> list[str]:
        return list(self._answers(name) or SHIPPED_PROMPTS[GPT2])

    def _answers(self, name: str) -> dict[str, dict[str, Any]]:
        recording = self._recorded.get(self._sources[name])
        return recording.answers if recording else {}

    def _recording(self, name: str, prompt: str) -> dict[str, Any]:
        return self._answers(name).get(prompt, {})

    def is_recorded(self, name: str, prompt: str) -> bool:
        return bool(self._recording(name, prompt))

    def lacks_units(self, name: str, prompt: str, position: int) -> bool:
        """Whether the prompt is recorded, but not its units at this token."""
        recording = self._recording(name, prompt)
        return bool(recording) and key("units", 0, position) not in recording

    def controls(self, name: str, prompt: str) -> Controls:
        recorded = self._recording(name, prompt).get(key("controls"))
        return tuple(map(tuple, recorded)) if recorded else standard(prompt)

    def load(self, name: str, may_download: bool) -> ModelAnalysis:
        """Each model has one lane with one thread, so it is loaded once."""
        source, title = self._sources[name], self.titles[name]
        if not self.runs(name):
            raise InputError(
                _(
                    "This lesson does not run %(model)s: only its recorded examples work. "
                    "A teacher can record others: ffn-widget export with --prompt or --controls.",
                    model=title,
                )
            )
        if name not in self._models:
            work.slow(f"model {name}", _("Looking for %(model)s", model=title), need=("load", name))
            files = ModelFiles(source, work.reporter())
            loader = Loader(files)
            if not may_download and (size := files.download_size()):
                message = _(
                    "This needs %(model)s itself, which the server downloads once. "
                    "It takes %(memory)s of memory.",
                    model=title,
                    memory=in_units(loader.memory),
                )
                raise Offer(
                    message, _("Download %(size)s", size=in_units(size)), {"download": "yes"}
                )
            shared = ModelAnalysis(loader.load(), work.report)
            shared.memories.recall()
            self._rewriters[name] = RewriteAnalysis(shared.model, work.report)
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

    def recorded_rewrite(self, name: str, case: RewriteCase, block: int, whiten: bool) -> Any:
        recording = self._recorded.get(self._sources[name])
        return recording and recording.rewrites().get(case.key(block, whiten))

    def rewrite(self, name: str, case: RewriteCase, block: int, whiten: bool) -> Any:
        asked = name, case, block, whiten
        return self.recorded_rewrite(*asked) or self._rewrite(*asked)

    def _new_rewrite(self, name: str, case: RewriteCase, block: int, whiten: bool) -> Any:
        self._wait_for(name, need=(case, block, whiten))
        return self._rewriters[name](case, block, whiten)

    def _wait_for(self, name: str, need: Hashable) -> None:
        work.slow(f"model {name}", _("Running %(model)s", model=self.titles[name]), need=need)

    def _contexts(self, name: str, block: int, unit: int, sign: int) -> list[list[Any]] | None:
        """None stands in while the sentences are read, in a lane that holds up no prompt."""
        memories = self._models[name].memories
        if not memories.ready:
            if stand_ins.use_one():
                return None
            work.slow(f"reading {name}", _("Reading the sentences"), need=name)
            memories.read(work.report)
        return memories.contexts(block, unit, sign)

    def _new_answer(self, name: str, prompt: str, question: str, arguments: tuple[Any, ...]) -> Any:
        self._wait_for(name, need=prompt)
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
