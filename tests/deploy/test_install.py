"""An install in a clean environment outside the checkout, assets included."""

import subprocess
import sys

import pytest

from tests.helpers import ROOT
from tests.servers import widget_serve


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_package_serves_and_exports(origin, tmp_path, visit):
    def run(*arguments):
        subprocess.run(list(map(str, arguments)), cwd=tmp_path, check=True)

    package = f"git+{ROOT.as_uri()}"
    if origin == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path, ROOT)
        [package] = tmp_path.glob("*.whl")
    run(sys.executable, "-m", "venv", "clean")
    run(tmp_path / "clean/bin/pip", "install", "-q", "--no-compile", package)
    program = tmp_path / "clean/bin/ffn-widget"
    run(program, "export", "ffn.html", "--view", "collapse", "--language", "en")
    visit((tmp_path / "ffn.html").as_uri()).see_the_collapse()
    with widget_serve(program=program, cwd=tmp_path) as server:
        learner = visit(server.url)
        learner.see_the_collapse()
        learner.go("model")
        assert "basketball" in learner.slot("verdict")
