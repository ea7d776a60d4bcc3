"""Installs in a clean environment outside the checkout, assets included."""

import os
import re
import subprocess
import sys

import yaml

from tests.helpers import ROOT
from tests.servers import BIN, static_site, widget_serve


def run(*arguments, cwd):
    return subprocess.check_output(list(map(str, arguments)), cwd=cwd, text=True)


def shell(command, programs, cwd, **variables):
    path = {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}", "PYTHONPATH": ""}
    subprocess.run(command, shell=True, cwd=cwd, check=True, env=os.environ | path | variables)


def assert_serves(program, folder, visit):
    with widget_serve(program=program, cwd=folder, env=os.environ | {"PYTHONPATH": ""}) as server:
        learner = visit(server.url)
        learner.see_the_collapse()
        learner.go("model")
        assert "basketball" in learner.slot("verdict")


def test_a_wheel_serves_and_exports_and_says_its_version(tmp_path, visit):
    run(sys.executable, "-m", "build", "--outdir", tmp_path, ROOT, cwd=tmp_path)
    [wheel] = tmp_path.glob("*.whl")
    run(sys.executable, "-m", "venv", "clean", cwd=tmp_path)
    programs, version = tmp_path / "clean/bin", f"ffn-widget {wheel.name.split('-')[1]}"
    shell(f"pip install -q --no-compile {wheel.name}", programs, tmp_path)
    shell(
        "ffn-widget export ffn.html --view collapse && ffn-widget lab a.ipynb", programs, tmp_path
    )
    assert run(programs / "ffn-widget", "--version", cwd=tmp_path).strip() == version
    assert f'content="{version}"' in (tmp_path / "ffn.html").read_text("utf-8")
    visit((tmp_path / "ffn.html").as_uri()).see_the_collapse()
    assert_serves(programs / "ffn-widget", tmp_path, visit)


def test_the_readmes_one_command_installs_from_git_and_exports(tmp_path, visit):
    command = re.search(r"^pipx run .*", (ROOT / "README.md").read_text("utf-8"), re.MULTILINE)[0]
    command = re.sub(r"git\+\S+", f"git+{ROOT.as_uri()}", command)
    shell(command, BIN, tmp_path, PIPX_HOME=str(tmp_path / "pipx"))
    with static_site(tmp_path) as site:
        visit(f"{site}/ffn/").see_the_collapse()
    [program] = tmp_path.glob("pipx/**/bin/ffn-widget")
    assert_serves(program, tmp_path, visit)


def test_the_pages_workflows_command_writes_the_folder_that_it_publishes(tmp_path, visit):
    workflow = yaml.safe_load((ROOT / ".github/workflows/pages.yml").read_text("utf-8"))
    steps = workflow["jobs"]["publish"]["steps"]
    run("git", "clone", "-q", ROOT, "fork", cwd=tmp_path)
    run(sys.executable, "-m", "venv", "clean", cwd=tmp_path)
    for step in filter(lambda each: "run" in each, steps):
        shell(step["run"], tmp_path / "clean/bin", tmp_path / "fork")
    [folder] = (step["with"]["path"] for step in steps if "upload-pages" in step.get("uses", ""))
    with static_site(tmp_path / "fork") as site:  # Pages, too, serves it under a path.
        visit(f"{site}/{folder}/").see_the_collapse()
