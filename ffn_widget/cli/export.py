"""`ffn-widget export`."""

import dataclasses
import os
import re
from pathlib import Path
from typing import Annotated, Literal

import typer

from ffn_widget.cli.options import Language, LessonFile, NetworkFile, Progress, Quiz, read_course
from ffn_widget.cli.own_model import Heads, Tokenizer, read_models
from ffn_widget.common import language
from ffn_widget.common.errors import InputError, quoted
from ffn_widget.common.saving import write_file
from ffn_widget.views import VIEWS, showing


def export(
    out: Annotated[
        str,
        typer.Argument(
            metavar="OUT",
            help="OUT.html is one file. FOLDER/ is a site, with the <ffn-widget> element. "
            "OUT.zip is a SCORM 1.2 package of the tour, or of --lesson.",
        ),
    ],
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
        str | None,
        typer.Option(help="Record your own checkpoint, a Hub id or a folder, for its views."),
    ] = None,
    heads: Heads = None,
    tokenizer: Tokenizer = None,
    prompt: Annotated[
        list[str] | None, typer.Option(help="A prompt to record. Repeatable.")
    ] = None,
    controls: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="A TOML file of prompts to record, each with the controls for its edits.",
        ),
    ] = None,
    quiz: Quiz = None,
    lesson_file: LessonFile = None,
    network_file: NetworkFile = None,
    python: Annotated[
        bool,
        typer.Option(
            "--python", help="Let learners type: also write Python for their browser, beside OUT."
        ),
    ] = False,
    code: Language = language.ORIGINAL,
) -> None:
    """Write the lesson for any static host: it needs no server."""
    from ffn_widget.export import scorm, site
    from ffn_widget.export.links import as_choices
    from ffn_widget.export.runtime import bundle
    from ffn_widget.export.single_file import export_html
    from ffn_widget.jobs.progress import reporting_to
    from ffn_widget.lesson.answers import Lesson
    from ffn_widget.lesson.tour import read_tour
    from ffn_widget.models.controls import read_controls
    from ffn_widget.models.recording import record

    path, form = Path(out), _form_of(out)
    if form == "site":
        site.check_folder(path)
    code = language.checked(code)
    settings = _named_values(start or [])
    settings |= {n: v for n, v in {"sentence": sentence, "seed": seed}.items() if v is not None}
    course = dataclasses.replace(read_course(quiz, network_file), models=())
    tour = read_tour(lesson_file) if lesson_file else None
    for warning in tour.warnings if tour else []:
        _warn(warning)
    records = bool(model or prompt or controls)
    # For each kind of material that is given, the views of which the file needs one.
    wanted = [course.network_views, showing("quiz") if quiz else [], showing("models") * records]
    # A lesson file's links are checked below, against the teacher's recordings.
    lesson, progress = Lesson(course), Progress()
    if tour or form == "package":
        if "view" in settings:
            raise InputError("A guided lesson opens on its first step, so leave out --set view=….")
        needed = (tour or lesson.tour).views
        view = [*needed, *(view or []), *(name for group in wanted[1:] for name in group)]
    names = list(dict.fromkeys(lesson.view(name).name for name in view or VIEWS))
    source = next(iter(read_models([model] if model else [], heads, tokenizer)), None)
    opening = course.network_views if isinstance(source, str | None) else showing("models")
    usual = next((name for name in names if name in opening), names[0])
    first = lesson.view(settings.pop("view", usual)).name
    for group in filter(None, [[first], *wanted]):
        if set(group).isdisjoint(names):
            either = " or ".join(group)
            raise InputError(f"These options need the {either} view. Add --view {group[0]}.")
    if set(showing("quiz")) & set(names) and len(names) < len(VIEWS):
        typer.echo("The quiz’s links to views that are not in this file are left out.", err=True)
    if records:
        with reporting_to(progress):
            recording = record(source, prompt, read_controls(controls) if controls else {})
        course = dataclasses.replace(course, recordings=[recording])
    lesson = Lesson(course, tour)
    views = [lesson.view(name) for name in names]
    # A recorded prompt is one of a view's examples, and each view numbers its own.
    choices = {each.name: as_choices(each, settings).items() - settings.items() for each in views}
    own = {f"{name}.{key}": text for name in choices for key, text in choices[name] if text}
    cleared = {key: text for changed in choices.values() for key, text in changed if not text}
    settings = lesson.checked(views, settings | cleared) | own
    with reporting_to(progress):
        runtime = bundle.build(code) if python else None

    def in_english(doing: str, share: float | None) -> None:
        progress(doing if code == language.ORIGINAL else "Computing the views", share)

    with reporting_to(in_english), language.using(code):
        what = lesson, names, settings, first, runtime, _warn
        if form == "site":
            site.write_site(path, files := site.export_site(*what))
            size = sum(map(len, files.values())) / 1e6
            return typer.echo(f"Wrote {path}/ ({len(files)} files, {size:.1f} MB).")
        page = export_html(*what).encode()
        if form == "package":
            beside = {runtime.name: runtime.data} if runtime else {}
            return _write(path, scorm.package(page, lesson.tour, beside))
    if runtime:  # first, so that no page is ever without it
        _write(path.parent / runtime.name, runtime.data, " Keep it beside the page.")
        if (folder := path.resolve().parent) != path.parent.resolve():  # OUT is a link to there
            _write(folder / runtime.name, runtime.data)
    _write(path, page)


def _form_of(out: str) -> Literal["file", "package", "site"]:
    path = Path(out)
    suffix = path.suffix.lower()
    is_named_as_file = suffix in (".html", ".htm", ".zip")
    if out.endswith(("/", os.sep)) or (path.is_dir() and not is_named_as_file):
        return "site"
    if not is_named_as_file or path.is_dir() or not path.parent.is_dir():
        raise InputError(
            f"Cannot write {out}: name an .html file, a .zip file or a FOLDER/ with its slash, "
            "in a folder that exists."
        )
    return "package" if suffix == ".zip" else "file"


def _warn(warning: str) -> None:
    typer.echo(f"Warning: {warning}", err=True)


def _write(path: Path, data: bytes, advice: str = "") -> None:
    write_file(path, data)
    typer.echo(f"Wrote {path} ({len(data) / 1e6:.1f} MB).{advice}")


def _named_values(pairs: list[str]) -> dict[str, str]:
    from ffn_widget.ui.link import PAGE_PARAMETERS

    for pair in pairs:
        name = pair.partition("=")[0].strip().lower()
        if name == "lang":
            raise InputError(f"Choose the language with --language, not with --set {quoted(pair)}.")
        if name in PAGE_PARAMETERS:
            raise InputError(
                f"Put {quoted(pair)} in the address that opens the file, not in --set."
            )
        if "=" not in pair or re.search(r"&\w+=", pair):
            raise InputError(
                f"Each --set takes one NAME=VALUE, such as activation=none, not {quoted(pair)}."
            )
    return {name.strip().lower(): value for name, value in (pair.split("=", 1) for pair in pairs)}
