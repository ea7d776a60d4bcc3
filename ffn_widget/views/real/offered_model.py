"""One model, and what is kept of its runs. On the lesson's own server, it lives in a worker."""

import threading
from collections.abc import Sequence
from functools import cache
from typing import Any

from cachetools import LRUCache

from ffn_widget.common.language import _
from ffn_widget.models.encoder import Encoder
from ffn_widget.models.files import ModelFiles
from ffn_widget.models.free_memory import in_units, require
from ffn_widget.models.model import Model
from ffn_widget.models.model_analysis import ModelAnalysis
from ffn_widget.models.pretrained import Loader
from ffn_widget.models.prompt_analysis import PromptAnalysis
from ffn_widget.models.rewrite_analysis import analyse_rewrite
from ffn_widget.models.rewrites import RewriteCase
from ffn_widget.ui.settings import Offer

# An analysis holds every block's rows: in GPT-2, 0.4 MB for a token. The newest is always kept.
ANALYSES_BYTES = 80_000_000


class OfferedModel:
    """Each method loads the model if need be, so a new worker can take over from one that died."""

    def __init__(self, source: str | Model) -> None:
        self._source = source
        self._loading = threading.Lock()
        self._ready: ModelAnalysis | None = None
        self._analyses: LRUCache[str, PromptAnalysis] = LRUCache(
            ANALYSES_BYTES, lambda analysis: min(analysis.nbytes, ANALYSES_BYTES)
        )

    def __reduce__(self) -> tuple[Any, ...]:
        """Sent to a worker, it becomes that worker's own copy of the same model."""
        return _of_this_process, (self._source,)

    def _load(self, unless_to_download: str = "") -> ModelAnalysis:
        with self._loading:
            if self._ready is None:
                source = self._source
                model = _fetch(source, unless_to_download) if isinstance(source, str) else source
                self._ready = ModelAnalysis(model)
            return self._ready

    def start(self, title: str, may_download: bool) -> tuple[Encoder, bool]:
        """What checks a prompt, and whether the model has read the sentences before."""
        shared = self._load("" if may_download else title)
        return shared.encoder, shared.contexts.recall()

    def answer(self, prompt: str, question: str, arguments: Sequence[Any]) -> Any:
        if (analysis := self._analyses.get(prompt)) is None:
            analysis = self._analyses[prompt] = PromptAnalysis(self._load(), prompt)
        return analysis(question, *arguments)

    def rewrite(self, case: RewriteCase, block: int, whiten: bool) -> dict[str, Any]:
        return analyse_rewrite(self._load(), case, block, whiten)

    def read_on(self, step: int) -> bool:
        """Reads some more sentences, and says whether all are read. `step` tells calls apart."""
        return self._load().contexts.read_on()

    def contexts(self, block: int, unit: int, sign: int) -> list[list[Any]]:
        contexts = self._load().contexts
        contexts.read()  # A new worker has not read them yet.
        return contexts.of(block, unit, sign)


@cache
def _of_this_process(source: str) -> OfferedModel:
    return OfferedModel(source)


def _fetch(source: str, unless_to_download: str) -> Model:
    """Given the model's title, it offers a download instead of starting one."""
    files = ModelFiles(source)
    loader = Loader(files)
    # Beside the weights it holds the rows of a run, and what is kept of earlier ones.
    require(memory := loader.memory + min(loader.memory, 400_000_000))
    if not (unless_to_download and (size := files.download_size())):
        return loader.load()
    message = _(
        "This needs %(model)s itself, which the server downloads once. "
        "It takes %(memory)s of memory.",
        model=unless_to_download,
        memory=in_units(memory),
    )
    raise Offer(message, _("Download %(size)s", size=in_units(size)), {})
