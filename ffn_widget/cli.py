"""The `ffn-widget` command."""

import dataclasses
import json
import re
import sys
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from ffn_widget.core.counting import count_parameters
from ffn_widget.errors import InputError, quoted
from ffn_widget.models.files import ModelFiles, read_config
from ffn_widget.views import VIEWS, Course

app = typer.Typer(
    help="An interactive lesson on the transformer’s feed-forward network.",
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    pretty_exceptions_enable=False,
)

Quiz = Annotated[Path | None, typer.Option(help="A TOML file of your own quiz questions.")]


def _course(quiz: Path | None) -> Course:
    from ffn_widget.views.quiz.questions import read_quiz

    return Course(quiz=read_quiz(quiz) if quiz else None)


class _Progress:
    """A line on stderr for each new stage, and for each further quarter of a stage."""

    def __init__(self) -> None:
        self._last: tuple[str, int] | None = None

    def __call__(self, doing: str, share: float | None) -> None:
        if (stage := (doing, int(4 * (share or 0)))) != self._last:
            self._last = stage
            typer.echo(f"{doing}… {share or 0:.0%}", err=True)


@app.command()
def serve(
    port: Annotated[int, typer.Option(min=1, max=65535)] = 5006,
    address: Annotated[str, typer.Option(help="Where to listen.")] = "127.0.0.1",
    host: Annotated[
        list[str] | None,
        typer.Option(help="A public NAME or NAME:PORT that visitors use. Repeatable."),
    ] = None,
    prefix: Annotated[str, typer.Option(help="Serve at PREFIX/app.")] = "",
    processes: Annotated[
        int, typer.Option(min=1, max=64, help="More than 1 needs Linux or macOS.")
    ] = 1,
    model: Annotated[
        list[str] | None,
        typer.Option(
            help="A Hub id or folder that visitors may run, or “none”. Repeatable.",
            show_default="GPT-2 and SmolLM2-135M",
        ),
    ] = None,
    quiz: Quiz = None,
) -> None:
    """Run the live lesson."""
    from ffn_widget import server
    from ffn_widget.lesson import Lesson

    offered = None if model is None else [source for source in model if source != "none"]
    for source in offered or []:
        ModelFiles(source).config()  # A wrong name is the operator's to see, not a visitor's.
    lesson = Lesson(dataclasses.replace(_course(quiz), models=offered))
    server.serve(
        lesson,
        address,
        port,
        host or [],
        prefix,
        processes,
        announce=lambda url: typer.echo(f"The lesson is at {url}. Stop it with Ctrl+C."),
    )


@app.command()
def export(
    out: Annotated[Path, typer.Argument(metavar="OUT.html")],
    view: Annotated[
        list[str] | None, typer.Option(help=f"Only this view: {', '.join(VIEWS)}. Repeatable.")
    ] = None,
    sentence: Annotated[str | None, typer.Option(help="The toy block’s sentence.")] = None,
    seed: Annotated[
        str | None, typer.Option(metavar="N", help="The seed of the toy’s weights.")
    ] = None,
    start: Annotated[
        list[str] | None,
        typer.Option(
            "--set", metavar="NAME=VALUE", help="A starting setting, as in the URL. Repeatable."
        ),
    ] = None,
    model: Annotated[
        str | None, typer.Option(help="Record this Hub id or folder for the model view.")
    ] = None,
    prompt: Annotated[
        list[str] | None, typer.Option(help="A prompt to record. Repeatable.")
    ] = None,
    quiz: Quiz = None,
) -> None:
    """Write the lesson as one HTML file, which needs no server and no network."""
    from ffn_widget.export import export_html
    from ffn_widget.lesson import Lesson
    from ffn_widget.models.recording import record
    from ffn_widget.ui import work

    if out.suffix.lower() not in (".html", ".htm") or out.is_dir() or not out.parent.is_dir():
        raise InputError(f"Cannot write {out}: name an .html file in a folder that exists.")
    settings = _named_values(start or [])
    settings |= {n: v for n, v in {"sentence": sentence, "seed": seed}.items() if v is not None}
    course, progress = dataclasses.replace(_course(quiz), models=()), _Progress()
    lesson = Lesson(course)
    names = list(dict.fromkeys(lesson.view(name).name for name in view or VIEWS))
    first = lesson.view(settings.pop("view", names[0])).name
    for needed, given in {first: True, "quiz": quiz, "model": model or prompt}.items():
        if given and needed not in names:
            raise InputError(f"These options need the {needed} view. Add --view {needed}.")
    if "quiz" in names and len(names) < len(VIEWS):
        typer.echo("The quiz’s links to views that are not in this file are left out.", err=True)
    if model or prompt:
        lesson = Lesson(dataclasses.replace(course, recordings=[record(model, prompt, progress)]))
    settings = lesson.checked([lesson.view(name) for name in names], settings)
    with work.reporting_to(progress):
        page = export_html(lesson, names, settings, first).encode()
    # Written beside its place and then moved, so that a failure leaves the old file whole.
    with tempfile.TemporaryDirectory(dir=out.parent) as folder:
        Path(folder, "new").write_bytes(page)
        Path(folder, "new").replace(out)
    typer.echo(f"Wrote {out} ({len(page) / 1e6:.1f} MB).")


def _named_values(pairs: list[str]) -> dict[str, str]:
    for pair in pairs:
        if pair.partition("=")[0].strip().lower() in ("theme", "embed"):
            raise InputError(
                f"Put {quoted(pair)} in the address that opens the file, not in --set."
            )
        if "=" not in pair or re.search(r"&\w+=", pair):
            raise InputError(
                f"Each --set takes one NAME=VALUE, such as activation=none, not {quoted(pair)}."
            )
    return {name.strip().lower(): value for name, value in (pair.split("=", 1) for pair in pairs)}


@app.command()
def params(
    source: Annotated[str, typer.Argument(help="A config.json, a model’s folder, or its Hub id.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Count a model’s parameters, part by part."""
    path = Path(source).expanduser()
    is_file = path.is_file() or (path.suffix.lower() == ".json" and not path.is_dir())
    config = read_config(path) if is_file else ModelFiles(source).config()
    counts = dataclasses.asdict(count_parameters(config))
    lines = (f"{part:<11}{n:>20,}{n / counts['total']:>8.1%}" for part, n in counts.items())
    typer.echo(json.dumps(counts) if as_json else "\n".join(lines))


def main() -> None:
    """Bad input gives one line on stderr, and exit status 2."""
    try:
        sys.exit(app(args=sys.argv[1:] or ["--help"], standalone_mode=False))
    except InputError as error:
        problem = str(error)
    except OSError as error:
        problem = f"{error.filename}: {error.strerror}." if error.filename else str(error)
    except typer.TyperException as error:
        problem = error.format_message()
    typer.echo(f"ffn-widget: {' '.join(problem.split())}", err=True)
    sys.exit(2)
