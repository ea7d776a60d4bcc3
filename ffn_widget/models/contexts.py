"""Where each hidden unit fires most in some sentences: read once for a model, and kept on disk."""

import hashlib
import io
import json
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from ffn_widget.common.errors import InputError
from ffn_widget.common.language import _
from ffn_widget.common.saving import write_file
from ffn_widget.jobs.progress import report
from ffn_widget.models.model import Model

CONTEXTS = 4
_TOKENS_BEFORE, _CHARACTERS_BEFORE = 8, 32  # what a context shows before the token that fires
_FORMAT = 1  # Raise it when a change here or in the engine makes the files on disk wrong.


class UnitContexts:
    """It keeps only each unit's most extreme places in the sentences."""

    def __init__(self, model: Model, sentences: Sequence[str]) -> None:
        self._model, self._sentences = model, sentences
        # These say which text, where in it, and how far from 0: (blocks, sign, CONTEXTS, width).
        self._best: dict[str, Any] = {}
        self._reading, self._share = self._run(), 0.0

    @property
    def ready(self) -> bool:
        return bool(self._best)

    def recall(self) -> bool:
        """Loads an earlier reading from disk, if there is a sound one."""
        unusable = OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile
        if not self.ready:
            with suppress(*unusable), np.load(io.BytesIO(self._path().read_bytes())) as file:
                self._best = {name: file[name] for name in ("texts", "places", "peaks")}
        return self.ready

    def read(self) -> None:
        while not self.read_on():
            report(_("Reading the sentences"), self._share)

    def read_on(self) -> bool:
        """Reads the next batch of sentences, and says whether all have been read."""
        if not self.recall():
            self._share = next(self._reading, 1)
        return self.ready

    def _save(self) -> None:
        np.savez(stored := io.BytesIO(), **self._best)
        with suppress(OSError, InputError):  # With nowhere to write, the next start reads anew.
            self._path().parent.mkdir(parents=True, exist_ok=True)
            write_file(self._path(), stored.getvalue())

    def _path(self) -> Path:
        from huggingface_hub import constants

        inputs = json.dumps([_FORMAT, CONTEXTS, self._model.identity, self._sentences])
        name = hashlib.sha256(inputs.encode()).hexdigest()[:32]
        return Path(constants.HF_ASSETS_CACHE, "ffn-widget", f"reading-{name}.npz")

    @cached_property
    def _batches(self) -> list[list[list[int]]]:
        by_length = defaultdict(list)
        for sentence in self._sentences:
            token_ids = self._model.encoder.start_of(sentence)
            by_length[len(token_ids)].append(token_ids)
        return list(by_length.values())

    @cached_property
    def _texts(self) -> list[list[int]]:
        return [text for batch in self._batches for text in batch]

    def _run(self) -> Iterator[float]:
        """Gives the share that is read, after each batch."""
        blocks, done = self._model.weights.blocks, 0
        shape = (len(blocks), 2, len(self._texts), len(blocks[0].ffn.w2))
        peaks, places = np.empty(shape, np.float32), np.empty(shape, np.uint8)
        for batch in self._batches:
            texts = slice(done, done := done + len(batch))
            for block, step in enumerate(self._model.walk(batch)):
                # The first token is left out: with nothing before it, many units are extreme there.
                h = step.trace.hidden.reshape(len(batch), len(batch[0]), -1)[:, 1:]
                peaks[block, :, texts] = h.max(1), -h.min(1)
                places[block, :, texts] = h.argmax(1) + 1, h.argmin(1) + 1
            yield done / len(self._texts)
        best = np.array([np.argsort(-p, axis=1, kind="stable")[:, :CONTEXTS].copy() for p in peaks])
        self._best = {
            "texts": best.astype(np.int16),
            "places": np.take_along_axis(places, best, 2),
            "peaks": np.take_along_axis(peaks, best, 2),
        }
        self._save()

    def of(self, block: int, unit: int, sign: int) -> list[list[Any]]:
        """The text before, the token, and the unit's value there; the most extreme first."""
        readable, found = self._model.vocabulary.readable, []
        columns = (a[block, int(sign < 0), :, unit] for a in self._best.values())
        shown = _CHARACTERS_BEFORE if self._model.vocabulary.is_characters else _TOKENS_BEFORE
        for text, place, peak in zip(*columns, strict=True):
            token_ids, first = self._texts[text], max(0, int(place) - shown)
            before = ("…" if first else "") + readable(*token_ids[first:place])
            found.append([before, readable(token_ids[place]), round(sign * float(peak), 1)])
        return found
