"""An export that is one file."""

import base64
from collections.abc import Callable, Mapping, Sequence

from ffn_widget.export.contents import bokeh_scripts, prepare
from ffn_widget.export.runtime import Runtime
from ffn_widget.lesson.answers import Lesson
from ffn_widget.ui import markup, page


def export_html(
    lesson: Lesson,
    names: Sequence[str],
    start: Mapping[str, str],
    first: str,
    runtime: Runtime | None = None,
    warn: Callable[[str], None] = lambda warning: None,
) -> str:
    """One file, which needs nothing beside it but the `runtime`. `prepare` explains the rest."""
    contents = prepare(lesson, names, start, first, runtime, warn)
    boot = {"html": contents.body, **contents.boot}
    return page_with("transport/single_file", boot, contents.blocks)


def page_with(backend: str, boot: object, blocks: Mapping[str, bytes]) -> str:
    """A page that holds all of its styles and scripts. The back end reads `boot` and `blocks`."""
    return markup.render(
        "page/export.html",
        title=page.TITLE,
        stylesheet=page.stylesheet(),
        bokeh=bokeh_scripts(),
        boot=boot,
        blocks={name: base64.b64encode(data).decode() for name, data in blocks.items()},
        script=page.script(backend),
    )
