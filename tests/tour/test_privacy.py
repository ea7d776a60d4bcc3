"""What an author has hidden is listed by its line, and is in nothing that we write."""

import base64
import gzip
import re
import zipfile

import pytest

from ffn_widget.common.errors import InputError
from ffn_widget.lesson.answers import Lesson
from ffn_widget.lesson.tour import checked_tour, parse_tour, read_tour
from ffn_widget.lesson.tour.watching import Watched
from tests.helpers import LESSON, command

HIDDEN = [
    '## SECRET {visibility="hidden"}\nSECRET\n\n### SECRET\nSECRET\n---',
    "## SECRET {data-visibility=hidden background-image='https://a.b/_c_.png'} <!-- a -->\nSECRET",
    "## SECRET {visibility=“hidden”}",
    "### SECRET {.hidden}\n![](SECRET.png) $\\SECRET$ [a](?view=SECRET)",
    '::: {.content-visible when-format="html"}\n## SECRET {visibility="hidden"}\n:::\nSECRET',
    "[SECRET *b*]{.content-hidden}",
    "[SECRET]{.content-visible when-meta=a.b width=5%}",
    "[SECRET](https://example.edu){.hidden} `SECRET`{.hidden} ![SECRET](a.png){.hidden}",
    '::: {.content-visible when-profile="solutions"}\nSECRET\n:::',
    "::: {.content-visible unless-profile='a'}\nSECRET\n:::",
    '::: {.content-hidden when-profile="students"}\nSECRET\n:::',
    '::: {.content-visible when-format="pdf"}\nSECRET\n:::',
    '::: {.content-hidden unless-format="pdf"}\nSECRET\n:::',
    '::: {.content-hidden when-format="revealjs"}\nSECRET\n:::',
    "::: {.content-hidden when-format=“html”}\nSECRET\n:::",
    "::: notes\n::: {.callout-tip}\nSECRET\n:::\nSECRET\n:::",
    '::: {.callout-tip .hidden title="SECRET"}\nSECRET\n:::',
    '::: {style="display: none"}\nSECRET\n:::',
    "::: {.notes}\na[^1]\n:::\n\n[^1]: SECRET",
    "```{python}\n#| include: false\nSECRET\n```",
    "```{python}\n#| label: a\n#| echo: False # b\nSECRET\n```",
    "```{ojs}\n//| echo: false\nSECRET\n```",
    "```{r a, echo = FALSE}\nSECRET\n```",
    "```{r, echo=-1}\nSECRET\n```",
    "```{.python .content-hidden}\nSECRET\n```",
    "```{=latex}\nSECRET\n```",
    '<aside class="notes">\n\nSECRET\n\n## SECRET\n</aside>',
    '<ul style="display:none"><li>SECRET</li></ul>',
    "<h2 hidden>SECRET</h2>",
    "a <span hidden>SECRET</span>",
    "<div class='a notes'><div>SECRET</div>\n\nSECRET</div>",
    "<style scoped>\n\nSECRET {}\n</style>",
    "    %% SECRET %%",
    "    a\n    <!-- SECRET -->",
    "- a\n\n      %% SECRET %%",
    "$$\na <!-- SECRET -->\n$$",
    "$a %% SECRET %% b$",
    "| a |\n|---|\n| b <!-- SECRET --> |",
    "a^b%%SECRET%%c^",
    "Step 2 %% 3 SECRET %%",
    "%%time SECRET%%",
    "a^[b <!-- SECRET -->]",
]


def checked(tour):
    return checked_tour(tour, LESSON.view)


def lesson_with(*texts):
    return "".join(f"## Before\n\n{text}\n\n## After\nShown\n" for text in texts)


@pytest.mark.parametrize("text", HIDDEN, ids=lambda text: text[:30])
def test_what_is_hidden_is_left_out_and_listed(text):
    tour = checked(parse_tour(lesson_with(text)))
    assert "SECRET" not in repr(tour) + repr(tour.warnings)
    assert [step.title for step in tour.steps] == ["Before", "After"]
    assert tour.steps[1].text == "<p>Shown</p>"
    lines = [int(n) for n in re.findall(r"Line (\d+): [^\n]*left out", "\n".join(tour.warnings))]
    assert lines and all(3 <= line <= 3 + text.count("\n") for line in lines)


def test_a_hidden_part_takes_its_steps_with_it():
    tour = parse_tour('## A\n# Key {visibility="hidden"}\n## SECRET\n# Part\n## B')
    assert [step.title for step in tour.steps] == ["A", "B"]


@pytest.mark.parametrize(
    ("front_matter", "project", "is_shown"),
    [
        ("format: html", "", True),
        ("format: revealjs", "", False),
        ("format: revealjs\nexecute:\n  echo: true", "", True),
        ("execute:\n  echo: false", "", False),
        ("title: A", "execute:\n  echo: false", False),
    ],
)
def test_a_cell_follows_its_document_and_its_project(front_matter, project, is_shown, tmp_path):
    (tmp_path / "_quarto.yml").write_text(project)
    (file := tmp_path / "week/a.qmd").parent.mkdir()
    cells = "```{r}\nusual\n```\n```{r}\n#| echo: true\nasked\n```"
    file.write_text(f"---\n{front_matter}\n---\n## A\n{cells}")
    assert read_tour(file).steps[0].text.striptags() == ("usual asked" if is_shown else "asked")


def test_asking_for_a_cells_code_does_not_include_an_excluded_cell():
    text = "---\nexecute:\n  include: false\n---\n## A\n```{r}\n#| echo: true\nSECRET\n```"
    assert not parse_tour(text).steps[0].text


def test_a_deck_shows_what_is_meant_for_slides():
    block = '::: {.content-visible when-format="revealjs"}\na\n:::'
    assert parse_tour(f"---\nformat: revealjs\n---\n## A\n{block}").steps[0].text == "<p>a</p>"


def test_a_macro_that_depends_on_a_profile_is_not_used():
    block = '::: {.content-visible when-profile="key"}\n$\\newcommand{\\key}{42}$\n:::'
    with pytest.raises(InputError, match="unknown command"):
        checked(parse_tour(f"## A\n{block}\n$\\key$"))


@pytest.mark.parametrize(
    "text",
    [
        "a <!-- b\n\n$\\SECRET$ -->",
        "Why? %% SECRET",
        "a %% b\n\n[a](?view=SECRET) %%",
        '<aside class="notes">\n\n![](SECRET.png)',
        "::: {.notes}\n$\\SECRET$",
        "**SECRET**{.content-hidden}",
        "SECRET {visibility=“hidden”}",
        "    ::: {.notes}\n    SECRET\n    :::",
    ],
)
def test_where_hiding_is_unclear_a_served_page_keeps_its_version_and_quotes_nothing(text, tmp_path):
    (file := tmp_path / "a.md").write_text("## First")
    watched = Watched(file, lambda tour: Lesson(tour=tour))
    file.write_text(lesson_with(text), encoding="utf-8")
    lesson = watched.latest()
    page = lesson.body(tour=lesson.tour)
    assert "a.md: Line " in page and "First" in page and "SECRET" not in page


def test_a_package_holds_nothing_hidden_and_the_command_lists_it(tmp_path):
    title = "# Week 3 [SECRET]{.hidden} <!-- SECRET -->\n"
    (tmp_path / "a.md").write_text(title + lesson_with(*HIDDEN), encoding="utf-8")
    done = command("export", tmp_path / "a.zip", "--lesson", tmp_path / "a.md")
    assert done.returncode == 0 and "a.md: Line 4: A hidden slide is left out." in done.stderr
    with zipfile.ZipFile(tmp_path / "a.zip") as package:
        assert b"Week 3" in package.read("imsmanifest.xml")
        written = b"".join(map(package.read, package.namelist()))
    for packed in re.findall(rb"H4sI[A-Za-z0-9+/=]+", written):
        written += gzip.decompress(base64.b64decode(packed))
    assert b"Shown" in written and b"SECRET" not in written
