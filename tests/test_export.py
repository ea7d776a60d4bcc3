import gzip
import re
from pathlib import Path

import bokeh
import pytest

from ffn_widget import cli
from ffn_widget.export import tables
from ffn_widget.export.plan import Plan
from ffn_widget.export.single_file import export_html
from ffn_widget.lesson.answers import Lesson
from ffn_widget.views import Course
from tests.helpers import LESSON, command


def plan_of(view, links, start=()):
    """The plan for a view whose prose holds these links."""
    prose = "".join(f'<a href="?{link.replace("&", "&amp;")}">' for link in links)
    return Plan({LESSON.view(view): prose}, dict(start), [])


def test_an_export_is_one_small_file_and_the_same_every_time(tmp_path):
    files = [tmp_path / "a.html", tmp_path / "b.html"]
    for file in files:
        told = command("export", file, "--view", "collapse").stderr
        assert "Computing the Collapse view" in told and told.count("Preparing the views") == 1
    assert sorted(tmp_path.iterdir()) == files
    assert files[0].read_bytes() == files[1].read_bytes()
    assert len(gzip.compress(files[0].read_bytes())) <= 600_000


def test_a_failed_export_leaves_the_old_file(tmp_path, monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device")

    (out := tmp_path / "out.html").write_text("old")
    monkeypatch.setattr(tables, "packed", fail)
    monkeypatch.setattr("sys.argv", ["ffn-widget", "export", str(out), "--view", "tokens"])
    with pytest.raises(SystemExit, match="2"):
        cli.main()
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_an_export_names_all_that_bokeh_bundles():
    page = export_html(LESSON, ["quiz"], {}, "quiz")
    notices = page[page.rindex("<!--") :]
    scripts = Path(bokeh.__file__).parent / "server/static/js"
    bundle = (scripts / "bokeh.js").read_text(encoding="utf-8")
    folders = set(re.findall(r"^/\* (?:@bokeh/)?((?:@\w+/)?[\w-]+)/\S+ \*/ ", bundle, re.MULTILINE))
    foreign = {name for name in folders if not (scripts / "lib" / name).exists()}
    assert "tslib" in foreign
    assert [name for name in foreign if name not in notices] == []
    assert "Anaconda" in notices and "Permission is hereby granted" in notices


def test_links_lead_to_every_combination_that_they_can_make():
    plan = plan_of("tokens", ["seed=05", "sentence=a  b", "view=quiz&q1=a"])
    seed, sentence = ("seed", "5"), ("sentence", "a b")
    assert list(plan.views["tokens"].tables) == [(), (seed,), (sentence,), (sentence, seed)]
    assert not plan.warnings


def test_a_link_that_cannot_work_is_told_to_the_teacher():
    [warning] = plan_of("tokens", ["token=2"], {"sentence": "Hello world"}).warnings
    assert warning.startswith("The link ?token=2 does not work") and "Use 0 or 1" in warning


def test_a_link_that_does_not_fit_the_sentence_gets_the_usual_one():
    plan = plan_of("tokens", ["view=tokens&token=2"], {"sentence": "Hello world"})
    assert list(plan.views["tokens"].tables) == [(("sentence", "Hello world"),), ()]
    assert not plan.warnings


def test_a_link_with_weights_is_computed_for_its_own_preset_alone(monkeypatch):
    presets, real = set(), tables._table
    plan_of("hand", [])

    def table(reads, inputs, typed, row, **how):
        if "w1" in dict(typed):
            presets.update(s.get("preset") for s in tables._states(inputs, dict(typed), {}))
        return real(reads, inputs, typed, row, **how)

    monkeypatch.setattr(tables, "_table", table)
    plan_of("hand", ["view=hand&preset=xor&w1=7,1;2,3"])
    assert presets - {None} == {"xor"}


def test_a_second_export_computes_only_the_parts_that_read_what_changed(monkeypatch):
    lesson, computed, real = Lesson(Course(models=())), [], tables._table
    export_html(lesson, ["tokens", "quiz"], {}, "quiz")
    monkeypatch.setattr(tables, "_table", lambda *a, **k: computed.append(a[2]) or real(*a, **k))
    export_html(lesson, ["tokens", "quiz"], {"tokens.token": "1", "training.seed": "9"}, "tokens")
    assert computed == []
    export_html(lesson, ["tokens", "quiz"], {"shared.seed": "9"}, "tokens")
    assert set(computed) == {(("seed", "9"),)}


def test_a_recorded_prompt_is_set_as_its_example(tmp_path, monkeypatch):
    prompt = LESSON.view("model").settings["example"].options({"model": "gpt2"}).labels[1]
    writer = "ffn_widget.export.single_file.export_html"
    monkeypatch.setattr(writer, lambda *given, **_: str(given[2]))
    out = tmp_path / "out.html"
    cli.app(["export", str(out), "--set", f"prompt={prompt}"], standalone_mode=False)
    assert out.read_text() == str({"prompt": "", "prediction.example": "4", "model.example": "1"})
