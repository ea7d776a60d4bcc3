"""Lessons as Quarto, Obsidian, Marp and GitHub write them, with their images and figures."""

import base64
import io
import re

import pytest
from PIL import Image

from ffn_widget.common.errors import InputError
from ffn_widget.lesson.tour import checked_tour, parse_tour, read_tour, watching
from ffn_widget.lesson.tour.watching import Watched
from tests.helpers import LESSON

SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 1"><circle r="1"/></svg>'


def checked(tour):
    return checked_tour(tour, LESSON.view)


def shown(text):
    """A step's HTML, with each equation as its symbols in ⟨⟩, or in ⟪⟫ on a line of its own."""

    def symbols(math):
        inside = re.sub(r"<[^>]*>|\s", "", math[0])
        return f"⟪{inside}⟫" if 'display="block"' in math[0] else f"⟨{inside}⟩"

    step, following = checked(parse_tour(f"## A\n{text}\n\n## B\n$$z$$")).steps
    assert following.title == "B"
    html = re.sub(r"(?s)<math.*?</math>", symbols, str(step.text))
    return " ".join(re.sub(r"</?p>", " ", html).split())


@pytest.mark.parametrize(
    ("text", "html"),
    [
        (r"2$\times$2 and $d$", "2⟨×⟩2 and ⟨d⟩"),
        ("$$a$$ and $$b$$", "⟪a⟫ and ⟪b⟫"),
        ("$`x`$", "⟨x⟩"),
        ("$5 or $6, $5-$6, and $2x$", "$5 or $6, $5-$6, and ⟨2x⟩"),
        (r"5$ or 6$, \$a\$", "5$ or 6$, $a$"),
        ("So\n$$\na\n- b\n$$ {#eq-one}\nholds.", "So ⟪a−b⟫ holds."),
        ("So $$\na\n$$ {#eq-one}", "So ⟪a⟫"),
        ("\\begin{align*}\na &= b \\\\\nc &= d\n\\end{align*}", "⟪a=bc=d⟫"),
        ("\\begin{equation}\na \\label{one}\n\\end{equation}", "⟪a⟫"),
        ("So\n\\begin{align}\na \\notag\n\\end{align}\nholds.", "So ⟪a⟫ holds."),
        ("> $$\n> a\n> $$", "<blockquote> ⟪a⟫</blockquote>"),
        (
            "```\n#include\n##a \\(x\\) %% $y$\n-[ ] <!--\n```",
            r"<pre><code>#include ##a \(x\) %% $y$ -[ ] &lt;!-- </code></pre>",
        ),
        (r"`\(x\)` and `%%`", r"<code>\(x\)</code> and <code>%%</code>"),
        ("a <!-- b --> c %% d\ne\n%% f", "a c f"),
        ("<!-- a\n\nb --> c", "c"),
        ("x<a in a hidden unit, z=1>0", "x&lt;a in a hidden unit, z=1&gt;0"),
        ("#exam", "#exam"),
        ("> [!tip]\n> a", "<blockquote> <h3>Tip</h3> a </blockquote>"),
        ("> [!note]- Why\n\n", "<details> <summary>Why</summary></details>"),
        ("::: {.callout-tip}\n## Why\na\n:::", "<blockquote> <h3>Why</h3> a </blockquote>"),
        ('::: {.callout-tip title="Why"}\na\n:::', "<blockquote> <h3>Why</h3> a </blockquote>"),
        ("The set {a, b} and `c` {d}", "The set {a, b} and <code>c</code> {d}"),
        ("::: callout-warning\na\n:::", "<blockquote> <h3>Warning</h3> a </blockquote>"),
        (
            '::: {.callout-tip collapse="true"}\na\n:::',
            "<details> <summary>Tip</summary> a </details>",
        ),
        ("::: {#thm-a}\n## Cybenko\na\n:::", "<h3>Cybenko</h3> a"),
        ("::: panel-tabset\n## R\na\n\n## C\nb\n:::", "<h3>R</h3> a <h3>C</h3> b"),
        ("[x]{.underline} [y]{style='color:red' width=9%}", "<u>x</u> <span>y</span>"),
        ("H~2~O, 10^-3^ and ~~no~~", "H<sub>2</sub>O, 10<sup>-3</sup> and <s>no</s>"),
        (
            "**结论：**没有，见**「表」**中",
            "<strong>结论：</strong>没有，见<strong>「表」</strong>中",
        ),
        (
            "a[^n] b^[*d*]\n\n[^n]: c",
            "a<sup>1</sup> b<sup>2</sup> <footer><ol><li> c </li><li><em>d</em></li></ol></footer>",
        ),
        ("[a](week2.md) [b](#nowhere) [c](javascript:alert(1))", "a b c"),
        ("[a](JavaScript:a?view=collapse) [b](data:text/html,a) [c](//a.b?view=collapse)", "a b c"),
        ("[a](https://a.edu){href='javascript:b' onclick=c}", "a"),
        ("[a](#b)", '<a href="?tour=2" data-turn="2">a</a>'),
        ("[a](mailto:a@example.edu)", '<a href="mailto:a@example.edu">a</a>'),
        ("![a](https://example.edu/a.png)", '<a href="https://example.edu/a.png">a</a>'),
        ("$\\newcommand{\\R}{q}$ is $\\R$", "is ⟨q⟩"),
        ("::: {.hidden}\n$$\n\\renewcommand{\\v}[1]{#1_1}\n$$\n:::\n$\\v{x}$", "⟨x1⟩"),
        ("\\def defines a macro", "\\def defines a macro"),
        ("\\DeclareMathOperator*{\\am}{am}\n\n$\\am$", "⟨am⟩"),
        (
            "$\\eqref{b}$ @eq-a\n\n$$a$$ {#eq-a}\n\n\\begin{align}\nb \\label{b}\n\\end{align}",
            "⟨(2)⟩ (1) ⟪a(1)⟫⟪b(2)⟫",
        ),
        ('::: {.content-hidden when-format="pdf"}\na\n:::', "a"),
        ('[a]{.content-visible when-format="html"}', "<span>a</span>"),
        ("*" * 1000 + "\nend", "<hr /> end"),
    ],
    ids=lambda value: value[:20],
)
def test_markdown_is_shown_as_its_author_saw_it(text, html):
    assert shown(text) == html


@pytest.mark.parametrize("caption", [": A caption {#tbl-a}", "Table: A caption"])
def test_a_table_has_its_caption(caption):
    assert shown(f"| a |\n|---|\n| 1 |\n\n{caption}").endswith("</table> A caption")


def test_a_link_to_a_section_leads_to_its_step():
    tour = parse_tour("## A\n[a](#sec-b) [b](#/sec-b)\n## B\n## C {#sec-b}")
    assert tour.steps[0].text.count('data-turn="3"') == 2


def test_a_parts_title_stands_above_its_first_step():
    asks = "- [x] y\n- [ ] n\n\nSo.\n"
    first, second, last = parse_tour(f"## A\n{asks}# Part II\nb\n## B\n{asks}# Thanks").steps
    assert first.outcome == second.outcome == "<p>So.</p>"
    assert second.introduction.striptags() == "Part II b"
    assert last.title == "Thanks" and not last.has_stage


@pytest.mark.parametrize(
    "text",
    [
        '::: {.callout-tip collapse="true" title="Ask"}\nGiven\n\n- [ ] n\n- [x] y\n\nSo\n:::',
        "> [!question] Ask\n> Given\n> - [ ] n\n> - [x] y\n>\n> So",
        "::: columns\n::: column\nAsk\n\n- [ ] n\n- [x] y\n\nSo\n:::\n::: column\nGiven\n:::\n:::",
    ],
)
def test_a_question_may_stand_in_a_callout_or_a_column(text):
    step = checked(parse_tour(f"## A\n{text}")).steps[0]
    assert (
        sorted(re.findall("Ask|Given", step.text)) == ["Ask", "Given"]
        and "<details>" not in step.text
    )
    assert (step.options, step.right, step.outcome) == (("n", "y"), 1, "<p>So</p>")


def test_a_footnote_to_the_answer_waits_for_the_prediction():
    step = parse_tour("## A\n[^1]: Because\n\nWell?\n- [x] y\n- [ ] n\n\nSo[^1]").steps[0]
    assert "Because" in step.outcome and "Because" not in step.text


def test_a_deep_list_is_kept_and_so_is_what_follows_it():
    assert shown("".join("  " * n + "- a\n" for n in range(20))).count("<li>") == 20


def test_a_rule_at_the_top_is_not_front_matter():
    assert [s.title for s in parse_tour("---\n## A\nNote: a\n\n---\n## B").steps] == ["A", "B"]


def test_a_figure_lasts_until_a_view_is_opened_and_a_notation_until_another():
    links = ["view=collapse", "figure=grid&notation=columns", "layers=1#grid", "view=hand"]
    text = "".join(f"## A\n[a](?{link})\n## Words {{.no-stage}}\n" for link in links)
    steps = checked_tour(parse_tour(text), LESSON.view).steps
    assert [step.has_stage for step in steps] == [True, False] * 4
    assert [step.opening.href for step in steps[::2]] == [
        "?view=collapse",
        "?view=collapse&figure=grid&notation=columns",
        "?view=collapse&layers=1&figure=grid&notation=columns#grid",
        "?view=hand&notation=columns",
    ]


def test_a_lesson_needs_the_view_that_it_opens_on_though_no_link_names_it():
    assert parse_tour("## A\n## B\n[b](?view=hand)").views == ["collapse", "hand"]
    assert parse_tour("## A {.no-stage}\n## B\n[b](?view=hand)").views == ["hand"]


def picture(kind, size=2):
    file = io.BytesIO()
    Image.new("RGB", (size, size)).save(file, kind)
    return file.getvalue()


@pytest.fixture
def lesson(tmp_path):
    (tmp_path / "week/my plots").mkdir(parents=True)
    return tmp_path / "week/lesson.md"


def carried(lesson, text):
    lesson.write_text(f"## A\n{text}", encoding="utf-8")
    html = checked(read_tour(lesson)).steps[0].text
    kind, data, alt = re.search(
        r'<img src="data:image/(.*?);base64,(.*?)" alt="(.*?)">', html
    ).groups()
    return kind, base64.b64decode(data), alt, html.striptags()


@pytest.mark.parametrize("kind", ["png", "jpeg", "gif", "webp", "svg+xml"])
def test_an_image_is_carried_in_the_page(lesson, kind):
    data = SVG.encode() if kind == "svg+xml" else picture(kind)
    (lesson.parent / "a.png").write_bytes(data)
    assert carried(lesson, '![A "plot"](a.png)') == (kind, data, "A &#34;plot&#34;", "")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("![Loss](my plots/é.png)", ""),
        ("![Loss](./my%20plots/%C3%A9.png){#fig-loss width=60%}", "Loss"),
        ("![w:300 bg Loss](my%20plots/é.png){height=2.5in}", ""),
        ("![Loss](<my plots\\é.png>)", ""),
        ("![[my plots/é.png|Loss|300]]", ""),
        ('![It *falls*](my%20plots/é.png){fig-alt="Loss"}', "It falls"),
    ],
)
def test_an_image_is_found_however_it_is_written(lesson, text, words):
    (lesson.parent / "my plots/é.png").write_bytes(picture("png"))
    assert carried(lesson, text) == ("png", picture("png"), "Loss", words)


def test_an_images_scripts_are_left_out(lesson):
    scripted = SVG.replace("<circle", '<script>ran()</script><circle onclick="ran()"')
    (lesson.parent / "a.svg").write_text(scripted)
    data = carried(lesson, "![](a.svg)")[1]
    assert b"circle" in data and b"ran()" not in data


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("none.png", "missing"),
        ("../outside.png", "outside"),
        ("linked.png", "outside"),
        ("C:/plots/a.png", "outside"),
        ("lesson.md", "not a PNG"),
        ("large.png", "5 MB"),
        ("most.png)![](most.png)![](most.png)![](most.png)![](most.png", "20 MB"),
    ],
)
def test_an_image_that_cannot_be_carried_is_named_with_its_line(lesson, name, cause):
    (lesson.parent.parent / "outside.png").write_bytes(picture("png"))
    (lesson.parent / "linked.png").symlink_to("../outside.png")
    for file, size in (("large.png", 5_000_001), ("most.png", 5_000_000)):
        (lesson.parent / file).write_bytes(picture("png").ljust(size))
    with pytest.raises(InputError, match=f"Line 3: The image .*{cause}"):
        carried(lesson, f"See\n![]({name})")


def test_a_served_lesson_with_a_mistake_is_read_once_for_each_save(lesson, monkeypatch):
    lesson.write_text("## First")
    watched, reads = Watched(lesson, checked), []
    monkeypatch.setattr(watching, "read_tour", lambda *a: reads.append(a) or read_tour(*a))
    for saves, text in enumerate(["## A\n$x^$", "## A\n![](none.png)", "No step"], start=1):
        lesson.write_text(text)
        assert all(watched.latest().mistake for _ in range(3))
        assert len(reads) == saves


def test_a_served_lesson_follows_its_file_and_its_images(lesson):
    image = lesson.with_name("a.png")
    lesson.write_text("## First")
    watched = Watched(lesson, checked)
    assert watched.latest() is watched.latest()
    lesson.write_text("## Second\n![](a.png)")
    kept = watched.latest()
    assert kept.steps[0].title == "First" and kept.mistake.startswith("lesson.md: Line 2: ")
    for data in (picture("png"), picture("png", 90)):
        image.write_bytes(data)
        tour = watched.latest()
        assert not tour.mistake and base64.b64encode(data).decode() in tour.steps[0].text


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ('## A\n## Key {visibility="hidden"}\na\n\n---\n\nb', "Line 5: What follows .* left out"),
        ("---\nmarp: true\n---\n## A\n\n---\n\n### B", "Line 6: What follows .* stays in"),
        ("## Homework\n- [x] Read one\n- [ ] Read two", "Line 2: No question"),
        ("## A\n![[Exam#Answers]]", "Line 2: .* wiki link"),
        ("## A\nIt is ==this== one", "Line 2: A highlight"),
    ],
)
def test_what_is_not_shown_as_its_author_meant_is_named(text, warning):
    assert re.search(warning, "\n".join(checked(parse_tour(text)).warnings))
