"""`ffn-widget params`."""

import dataclasses
import json
from pathlib import Path
from typing import Annotated

import typer

from ffn_widget.models.configs import ConfigReader
from ffn_widget.models.configs.counting import count
from ffn_widget.models.files import ModelFiles, read_config


def params(
    source: Annotated[str, typer.Argument(help="A config file, a model’s folder, or its Hub id.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Count a model’s parameters, part by part. Active are those that one token uses."""
    path = Path(source).expanduser()
    is_file = path.is_file() or (path.suffix.lower() == ".json" and not path.is_dir())
    config = read_config(path) if is_file else ModelFiles(source).config()
    architecture = ConfigReader(config).architecture()
    counts = dataclasses.asdict(count(architecture))
    lines = (f"{part:<11}{n:>20,}{n / counts['total']:>8.1%}" for part, n in counts.items())
    typer.echo(json.dumps(counts) if as_json else "\n".join(lines))
    for note in architecture.notes:
        typer.echo(note, err=as_json)
