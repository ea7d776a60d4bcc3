import re
from xml.etree import ElementTree

import pytest

from ffn_widget.ui.markup import fixed
from ffn_widget.ui.spelling import as_text
from ffn_widget.views import VIEWS
from tests.driver import framed
from tests.figures import FIGURES, open_share, save, travel
from tests.helpers import LESSON, MARKUP, Shown, command

# What is in sight of the open view.
IN_SIGHT = """section => {
    const seen = css => [...section.querySelectorAll(css)].filter(e => e.checkVisibility());
    const named = kind => seen(`[data-${kind}]`).map(each => each.dataset[kind]);
    const drawings = [...section.querySelectorAll("[data-plot], figure, svg")];
    return {
        settings: named("setting"), plots: named("plot"), slots: named("slot"),
        pictured: [...named("bars"), ...named("wires")],
        captions: seen("figcaption b, .legend").map(each => each.innerText),
        drawings: drawings.map(each => each.checkVisibility()),
    };
}"""
# States in which every control has something to change.
BUSY = {"hand": {"preset": "xor", "point": 0}, "model": {"silence": 5, "swap": "none"}}


def in_sight(learner):
    return learner.frame.locator(".view:not([hidden])").evaluate(IN_SIGHT)


def words(svg):
    texts = ElementTree.fromstring(svg).findall(".//{*}text")
    return " ".join(" ".join("".join(text.itertext()) for text in texts).split())


def movers(view, seen):
    """The chosen settings of which some option changes what is seen, found by trying them all."""
    models = LESSON.shell(LESSON.view(view))["plots"]["models"]
    models = models | {"network_plot": seen["pictured"]}  # A figure may be one of its columns.
    names = {("html", slot) for slot in seen["slots"]}
    names |= {("data", model) for plot in seen["plots"] for model in models[plot]}
    names |= {("props", model) for plot in seen["plots"] for model in models[plot]}

    def picture(**changes):
        pieces = Shown(view, **BUSY.get(view, {}) | changes).pieces
        return {key: piece for key, piece in pieces.items() if tuple(key.split()[:2]) in names}

    start, options = picture(), Shown(view, **BUSY.get(view, {})).reply["options"]
    return {
        name: any(picture(**{name: value}) != start for value, _ in choices[:12] + choices[-1:])
        for name, choices in options.items()
        if name not in ("download", "point")  # These two have no control of their own.
    }


@pytest.mark.exhaustive
@pytest.mark.parametrize("view", VIEWS)
def test_each_figure_stands_alone_with_its_controls_and_as_svg(visit, live, view):
    state = "".join(f"&{name}={as_text(value)}" for name, value in BUSY.get(view, {}).items())
    learner = visit(f"{live}?view={view}{state}", width=700)
    open_share(learner)
    offered = learner.frame.locator("#share-figure option").evaluate_all("o => o.map(e => e.value)")
    assert offered == FIGURES.get(view, [])
    drawings = in_sight(learner)["drawings"]
    covered = [False] * len(drawings)

    for name in offered:
        travel(learner, f"?view={view}&figure={name}{state}")
        seen = in_sight(learner)
        covered = [a or b for a, b in zip(covered, seen["drawings"], strict=True)]
        assert learner.frame.evaluate("document.documentElement.scrollWidth") == 700
        if view != "training":  # Each of its options would train twenty networks.
            moves = movers(view, seen)
            assert {n: n in seen["settings"] for n in moves} == moves, name

        svg = save(learner, name)
        title = learner.frame.locator("#share-figure option:checked").text_content()
        assert words(svg).startswith(title)
        assert not re.search(r'href="(?!data:)|<style|var\(|<foreignObject', svg)
        for caption in seen["captions"]:
            assert set(caption.split()) <= set(re.split("[ ,]", words(svg)) + words(svg).split())
    assert all(covered)


def test_a_saved_plot_has_its_numbers_and_settings(visit, url):
    learner = visit(f"{url}?view=collapse&activation=relu&theme=light")
    svg = save(learner, "output")
    assert all(fixed(value) in words(svg) for value in learner.column("output"))
    assert "Activation: ReLU" in words(svg) and "2 layers 1 layer" in words(svg)

    bars = re.findall(r'<path fill="rgb\((?:34,114,200|212,98,10)\)"[^>]* d="([^"]+)"', svg)
    edges = [[float(n) for n in re.findall(r"[\d.]+", bar)][::2] for bar in bars]
    lengths, values = [max(e) - min(e) for e in edges], abs(learner.column("output"))
    assert lengths == pytest.approx(values * max(lengths) / max(values), abs=1)
    learner.choose("none")  # The page works on, with its own plots.
    assert learner.gap() < 1e-9


def test_a_phone_saves_the_same_figure_and_its_words_stay_text(visit, live):
    def drawn(**screen):
        learner = visit(f"{live}?view=tokens", **screen)
        learner.type("Sentence", "<b>a</b> & ]]>")
        return save(learner, "nudge")

    svg = drawn()
    assert "Sentence: <b>a</b> & ]]>" in words(svg)
    assert drawn(width=375, height=667) == svg


def test_the_command_writes_what_save_as_svg_gives(visit, live, tmp_path):
    learner = visit(f"{live}?sentence=Time+flies&seed=4&activation=relu&notation=columns")
    saved, out = save(learner, "weights"), tmp_path / "out.svg"
    for field in ("#share-link", "#share-figure-snippet"):
        link = learner.frame.input_value(field) + "&figure=weights" * (field == "#share-link")
        assert command("figure", link, out).returncode == 0
        assert out.read_text(encoding="utf-8") == saved
    refused = command("figure", "figure=wieghts", out)
    assert refused.returncode == 2 and "Use one of: network, input" in refused.stderr


def test_the_snippet_embeds_a_figure_that_fits_and_works(visit, url, course_page):
    teacher = visit(f"{url}?activation=none")
    open_share(teacher)
    teacher.frame.select_option("#share-figure", "output")
    teacher.frame.get_by_role("checkbox", name="Expansion factor").uncheck()
    snippet = teacher.frame.input_value("#share-figure-snippet")
    learner = framed(course_page(f'<div style="width: 700px">{snippet}</div>'))
    assert in_sight(learner)["plots"] == ["network_plot"]
    assert learner.frame.evaluate("document.documentElement.scrollHeight <= innerHeight")
    assert learner.role("radio", "none").is_checked()
    assert in_sight(learner)["settings"] == ["activation", "layers", "token"]
    assert learner.frame.locator("button:visible").count() == 0
    learner.see_the_collapse()
    assert not re.search("figure|settings", learner.frame.get_attribute("[data-full-size]", "href"))


def test_a_wrong_name_gets_the_right_ones(visit, live):
    learner = visit(f"{live}?view=gating&figure={MARKUP.replace('&', '')}")
    notice = learner.frame.locator("[data-notice]")
    assert "no figure “</script>" in notice.inner_text()
    assert "Use one of: network, scaling." in notice.inner_text()
    assert "network_plot" in in_sight(learner)["plots"]
    travel(learner, "?view=quiz&figure=network")
    assert "Quiz has no figures." in notice.inner_text()
    travel(learner, "?view=gating&figure=+Scaling")
    assert notice.is_hidden() and in_sight(learner)["plots"] == ["scaled_plot"]


def test_a_link_out_of_a_figure_shows_its_target(visit, live):
    learner = visit(f"{live}?view=model&figure=units")
    learner.frame.locator('[data-slot="units"] a').first.click()
    learner.settle()
    assert learner.frame.locator("[data-anchor=memory] [data-slot=memory-title]").is_visible()
    learner.frame.wait_for_url(lambda address: "figure" not in address)


def test_bokeh_still_draws_a_heatmap_through_the_names_that_we_use(visit, live):
    """`_paint_primary`, `export` and `get_svg` in bokeh.js."""
    images = ElementTree.fromstring(save(visit(live), "weights")).findall(".//{*}image")
    assert len(images) == 3
    assert all(image.get("transform").startswith("matrix(0.25") for image in images)
