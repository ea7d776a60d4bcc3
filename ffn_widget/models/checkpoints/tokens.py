"""The tokens of a checkpoint, which holds only their number."""

import pickle
from os import PathLike, fsdecode
from pathlib import Path
from typing import NoReturn

from ffn_widget.common.errors import InputError, quoted
from ffn_widget.models.answers import GPT2
from ffn_widget.models.arguments import check_type
from ffn_widget.models.files import TOKENIZER, ModelFiles, names_a_file
from ffn_widget.models.vocabulary import Characters, TokenizerFile, Vocabulary

META = "meta.pkl"
_GPT2_SIZES = (50257, 50304)  # nanoGPT pads to the second.
_MOST_PADDING = 512
_FLAG = "--tokenizer, or in Python as tokenizer="


def find_vocabulary(
    given: str | PathLike[str] | None, size: int, checkpoint: Path | None, dataset: str | None
) -> Vocabulary:
    """`size` is the model's number of tokens, and `dataset` is nanoGPT's name for its text."""
    if given is not None:
        check_type(given, str | PathLike, "“tokenizer” is a file’s path or a Hub id")
        source = fsdecode(given)
    elif found := _meta_file(checkpoint, dataset, size):
        source = str(found)
    elif size in _GPT2_SIZES:
        source = GPT2
    else:
        raise InputError(
            f"This checkpoint does not say what its {size:,} tokens are. "
            f"Give its {META}, its {TOKENIZER} or a Hub id as {_FLAG}."
        )
    try:
        vocabulary = _read(source)
    except InputError as error:
        raise InputError(f"{error} Give the model’s tokens as {_FLAG}.") from error
    # A model's size may be rounded up for speed. A file that was merely found must fit exactly.
    may_pad = size % 8 == 0 and (given is not None or source == GPT2)
    if not 0 <= size - vocabulary.size <= _MOST_PADDING * may_pad:
        raise InputError(
            f"{source} has {vocabulary.size:,} tokens, but the model has {size:,}. "
            f"Give the one that it was trained with as {_FLAG}."
        )
    return vocabulary


def _meta_file(checkpoint: Path | None, dataset: str | None, size: int) -> Path | None:
    """nanoGPT keeps it in data/DATASET, which is beside the checkpoint's folder."""
    above = checkpoint.resolve().parents[:3] if checkpoint else ()
    folders = [root / "data" / dataset for root in (*above, Path())] if dataset else []
    paths = [folder / META for folder in (*above[:1], *folders) if (folder / META).is_file()]
    fitting = (path for path in paths if _read_meta(path).size == size)
    # A file that does not fit is another model's, if GPT-2's tokens do. Otherwise it is reported.
    return next(fitting, paths[0] if paths and size not in _GPT2_SIZES else None)


def _read(source: str) -> Vocabulary:
    path = Path(source).expanduser()
    if not names_a_file(source):
        return TokenizerFile(ModelFiles(source).path(TOKENIZER))
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    return TokenizerFile(path) if path.suffix.lower() == ".json" else _read_meta(path)


class _PlainData(pickle.Unpickler):
    """A pickle runs code only through the classes and functions that it names."""

    def find_class(self, module: str, name: str) -> NoReturn:
        raise InputError(f"it names {quoted(f'{module}.{name}')}, and reading that could run code")


def _read_meta(path: Path) -> Characters:
    try:
        with path.open("rb") as file:
            by_id = _PlainData(file).load()["itos"]
        characters = [by_id[number] for number in range(len(by_id))]
        if not all(type(each) is str and len(each) == 1 for each in characters):
            raise InputError("its tokens are not single characters")
    except Exception as error:  # A file that is no pickle raises many kinds.
        why = error if isinstance(error, InputError) else "it holds no table “itos”"
        raise InputError(f"{path} is not nanoGPT’s {META}: {why}.") from error
    return Characters(characters)
