"""The models that visitors may use. Recorded answers come at once; others from the model's lane."""

import itertools
import secrets
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import PurePath
from typing import Any, ClassVar
from weakref import WeakValueDictionary

from ffn_widget.common.errors import InputError
from ffn_widget.common.language import _
from ffn_widget.jobs.cache import remembered
from ffn_widget.jobs.slow import Call
from ffn_widget.models.answers import GPT2, SHIPPED_PROMPTS, Ask, Recording, key, shipped
from ffn_widget.models.controls import Controls, standard
from ffn_widget.models.encoder import Encoder
from ffn_widget.models.model import Model
from ffn_widget.models.rewrites import RewriteCase, own_case
from ffn_widget.ui.settings import Offer
from ffn_widget.views import Course
from ffn_widget.views.real.offered_model import OfferedModel

_TITLES = {GPT2: "GPT-2"}
# The button that offers a download sends this back. Whoever writes a link cannot know it.
_CONSENT = secrets.token_hex(16)


def consent(download: str) -> str:
    """The setting `download` stays empty, unless the offer's button has set it."""
    return download if download == _CONSENT else ""


class AvailableModels:
    """Visitors know a model by its short name, so that a link never shows a folder's path."""

    _by_course: ClassVar["WeakValueDictionary[int, AvailableModels]"] = WeakValueDictionary()

    @classmethod
    def of(cls, course: Course) -> "AvailableModels":
        """One for all the course's views, so that a model is loaded once."""
        return cls._by_course.get(id(course)) or cls._by_course.setdefault(id(course), cls(course))

    def __init__(self, course: Course) -> None:
        self._course = course  # While this lives, no other course can have its id.
        self._offered = list(SHIPPED_PROMPTS) if course.models is None else course.models
        own = course.own_models
        # One's own model comes first, and stands alone unless others were asked for too.
        recordings = course.recordings or [
            each for each in shipped() if not own or each.model in self._offered
        ]
        self._sources: dict[str, str | Model] = {}
        self.titles: dict[str, str] = {}
        for source in dict.fromkeys([*own, *(each.model for each in recordings), *self._offered]):
            origin = source if isinstance(source, str) else source.name
            title = PurePath(origin).name
            title += f"-{len(self._sources)}" if title.lower() in self._sources else ""
            self._sources[title.lower()] = source
            self.titles[title.lower()] = _TITLES.get(origin, title)
        self._recorded: dict[object, Recording] = {each.model: each for each in recordings}
        self._runnable = {name: OfferedModel(source) for name, source in self._sources.items()}
        # Those of the models that are loaded.
        self._encoders = {n: s.encoder for n, s in self._sources.items() if not isinstance(s, str)}
        self._have_read: set[str] = set()  # the models that have read the sentences
        self._answer = remembered(megabytes=44)(self._run)

    @property
    def facts(self) -> dict[str, bool]:
        """Whether the examples are the built-in ones, a model can be run, and one is one's own."""
        shipped, own = self._course.has_shipped_examples, bool(self._course.own_models)
        return {"shipped": shipped, "runs": bool(self._offered), "own": own}

    def runs(self, name: str) -> bool:
        return self._sources[name] in self._offered

    def is_own(self, name: str) -> bool:
        return not isinstance(self._sources[name], str)

    def examples(self, name: str) -> list[str]:
        if self.is_own(name):
            return self._encoders[name].examples()
        return list(self._answers(name) or SHIPPED_PROMPTS[GPT2])

    def _answers(self, name: str) -> dict[str, dict[str, Any]]:
        recording = self._recorded.get(self._sources[name])
        return recording.answers if recording else {}

    def _recording(self, name: str, prompt: str) -> dict[str, Any]:
        return self._answers(name).get(prompt, {})

    def is_recorded(self, name: str, prompt: str) -> bool:
        return bool(self._recording(name, prompt))

    def lacks(self, name: str, prompt: str, question: str, *arguments: Any) -> bool:
        """Whether the prompt is recorded, but not the answer to this question."""
        recording = self._recording(name, prompt)
        return bool(recording) and key(question, *arguments) not in recording

    def controls(self, name: str, prompt: str) -> Controls:
        recorded = self._recording(name, prompt).get(key("controls"))
        controls = tuple(map(tuple, recorded)) if recorded else standard(prompt)
        return self._encoders[name].usable(controls, prompt) if self.is_own(name) else controls

    def load(self, name: str, may_download: bool) -> Encoder:
        """Each model has one lane with one thread, so it is loaded once."""
        title = self.titles[name]
        if not self.runs(name):
            raise InputError(
                _(
                    "This lesson does not run %(model)s: only its recorded examples work. "
                    "A teacher can record others: ffn-widget export with --prompt or --controls.",
                    model=title,
                )
            )
        if name not in self._encoders:
            doing = _("Looking for %(model)s", model=title)
            call = self._call(name, doing, OfferedModel.start, title, may_download)
            try:
                encoder, has_read = call.result()
            except Offer as offer:
                offer.changes["download"] = _CONSENT
                raise
            if has_read:
                self._have_read.add(name)
            self._encoders[name] = encoder
        return self._encoders[name]

    def _call(self, name: str, doing: str, method: Callable[..., Any], *arguments: Any) -> Call:
        """One's own model stays in this process, which has its weights."""
        arguments = self._runnable[name], *arguments
        return Call(method, arguments, f"model {name}", doing, local=self.is_own(name))

    def _run(self, name: str, method: Callable[..., Any], *arguments: Any) -> Any:
        doing = _("Running %(model)s", model=self.titles[name])
        return self._call(name, doing, method, *arguments).result()

    def ask(self, name: str, prompt: str) -> Ask:
        return partial(self._ask, name, prompt)

    def _ask(self, name: str, prompt: str, question: str, *arguments: Any) -> Any:
        if (recorded := self._recording(name, prompt).get(key(question, *arguments))) is not None:
            return recorded
        if question == "contexts":
            self._read_sentences(name)
            return self._answer(name, OfferedModel.contexts, *arguments)
        return self._answer(name, OfferedModel.answer, prompt, question, arguments)

    def _read_sentences(self, name: str) -> None:
        """Each step is a call of its own, so that a prompt waits for no more than one."""
        steps = itertools.count()
        while name not in self._have_read:
            call = self._call(name, _("Reading the sentences"), OfferedModel.read_on, next(steps))
            if replace(call, optional=True).result():
                self._have_read.add(name)

    def own_case(self, name: str, *typed: str) -> RewriteCase | None:
        """The rewrite of one's own model, with the typed subject, other name and prompt."""
        if self.is_own(name):
            return own_case(self._encoders[name], *typed)
        recording = self._recorded.get(self._sources[name])
        return recording.own_case if recording else None

    def recorded_rewrite(self, name: str, case: RewriteCase, block: int, whiten: bool) -> Any:
        recording = self._recorded.get(self._sources[name])
        return recording and recording.rewrites().get(case.key(block, whiten))

    def rewrite(self, name: str, case: RewriteCase, block: int, whiten: bool) -> Any:
        recorded = self.recorded_rewrite(name, case, block, whiten)
        return recorded or self._answer(name, OfferedModel.rewrite, case, block, whiten)
