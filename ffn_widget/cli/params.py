"""`ffn-widget params`."""

import dataclasses
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from ffn_widget.models.configs import ConfigReader
from ffn_widget.models.configs.counting import ParameterCount, count
from ffn_widget.models.files import CHECKPOINT_SUFFIXES, ModelFiles, names_a_file, read_config


def params(
    source: Annotated[
        str, typer.Argument(help="A config file, a checkpoint, a model’s folder, or its Hub id.")
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Count a model’s parameters, part by part. Active are those that one token uses."""
    counted, notes = _count(source)
    counts = dataclasses.asdict(counted)
    lines = (f"{part:<11}{n:>20,}{n / counts['total']:>8.1%}" for part, n in counts.items())
    typer.echo(json.dumps(counts) if as_json else "\n".join(lines))
    for note in notes:
        typer.echo(note, err=as_json)


def _count(source: str) -> tuple[ParameterCount, Sequence[str]]:
    from ffn_widget.models.checkpoints.checkpoint import Checkpoint
    from ffn_widget.models.checkpoints.files import PYTORCH, SAFETENSORS, kind_of

    path, is_file = Path(source).expanduser(), names_a_file(source)
    if is_file and (
        path.suffix.lower() in CHECKPOINT_SUFFIXES or kind_of(path) in (PYTORCH, SAFETENSORS)
    ):
        return Checkpoint(path).count(), ()
    config = read_config(path) if is_file else ModelFiles(source).config()
    architecture = ConfigReader(config).architecture()
    return count(architecture), architecture.notes
