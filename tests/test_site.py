"""Writing a site over an earlier one, and the pictures of its figures."""

import re

import pytest

from ffn_widget import cli
from ffn_widget.common.errors import InputError
from ffn_widget.export import site
from tests.figures import FIGURES
from tests.helpers import ROOT


def export(out, *flags):
    cli.app(["export", str(out), "--view", "quiz", *flags], standalone_mode=False)


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_exporting_again_replaces_our_files_and_no_others(tmp_path):
    used, fresh = tmp_path / "used", tmp_path / "fresh"
    export(f"{used}/", "--set", "q1=a")
    earlier, theirs = contents(used), {"notes.html": b"Mine", "ffn-parts/mine.js": b"1"}
    for name, data in theirs.items():
        (used / name).write_bytes(data)
    export(used)  # A folder that exists needs no slash.
    export(f"{fresh}/")
    assert contents(used) == contents(fresh) | theirs
    assert len(earlier.keys() - contents(used).keys()) == 1  # The other parts keep their names.


@pytest.mark.parametrize("failing", ["ffn-widget.js", "index.html"])
def test_a_failure_leaves_the_earlier_site_or_none(tmp_path, monkeypatch, failing):
    def write_file(path, data, real=site.write_file):
        if path.name == failing:
            raise InputError("No space left on device.")
        real(path, data)

    export(f"{tmp_path}/old/", "--set", "q1=a")
    earlier = contents(tmp_path)
    monkeypatch.setattr(site, "write_file", write_file)
    for name in ("old", "new"):
        with pytest.raises(InputError, match="No space"):
            export(f"{tmp_path}/{name}/")
    assert contents(tmp_path) == earlier and not (tmp_path / "new").exists()


def test_someones_own_home_page_is_not_replaced(tmp_path):
    (tmp_path / "index.html").write_text("My course")
    with pytest.raises(InputError, match="not from an earlier export"):
        export(tmp_path)
    assert contents(tmp_path) == {"index.html": b"My course"}


def test_the_docs_show_every_figure():
    shown = re.findall(r'<img src="(.*?)"', (ROOT / "docs/figures.md").read_text("utf-8"))
    assert shown == [f"figures/{view}-{name}.png" for view in FIGURES for name in FIGURES[view]]
    assert all((ROOT / "docs" / file).stat().st_size < 30_000 for file in shown)
