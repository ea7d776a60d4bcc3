import gzip
import json
import re
import socket
import sys
import urllib.request

import pytest
from tornado.websocket import WebSocketClosedError

from ffn_widget import cli
from ffn_widget.common.errors import InputError
from tests.benchmarks.client import Client
from tests.helpers import TINY, cases, command
from tests.servers import run_async, scripts_of, widget_serve

GPT2 = cases("parameters")[0]


def test_params_counts_a_file_or_a_folder(tmp_path):
    (tmp_path / "config.json").write_text(json.dumps(GPT2["config"]), encoding="utf-16")
    counts = json.loads(command("params", tmp_path / "config.json", "--json").stdout)
    assert (counts["total"], counts["ffn"]) == (GPT2["total"], GPT2["ffn"])
    assert re.search(r"ffn +56,669,184 +45.5%", command("params", tmp_path).stdout)


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("params missing.json", "missing.json"),
        ("params .", "no config.json"),
        ("params", "Missing argument"),
        ("export out.html --view banana", "banana"),
        ("export out.html --view collapse --set activation=banana", "banana"),
        ("export out.html --view collapse --set banana", "NAME=VALUE"),
        ("export out.html --view collapse --seed -1", "Seed"),
        ("export out.html --view collapse --prompt Hello", "model view"),
        ("export out.html --quiz missing.toml", "missing.toml"),
        ("export missing/out.html", "folder that exists"),
        ("export quiz.toml", ".html file"),
        ("export missing/site/", "folder that exists"),
        ("export out.html --language xx", "no language"),
        ("figure view=collapse out.png", ".svg file"),
        ("figure banana out.svg", "not a link"),
        ("figure view=banana out.svg", "banana"),
        ("figure expansion=99 out.svg", "from 1 to 8"),
        ("figure expanson=2 out.svg", "no setting"),
        ("figure theme=pink out.svg", "light or dark"),
        ("export out.html --set theme=dark", "in the address"),
        ("export out.html" + "".join(f" --prompt p{n}" for n in range(51)), "At most 50"),
        ("serve --port 70000", "65535"),
        ("serve --host a:b:c", "a:b:c"),
        ("serve --prefix a(b", "a(b"),
        ("serve --model ./missing", "missing"),
    ],
    ids=lambda text: text[:40],
)
def test_bad_input_gets_one_line_and_status_2(arguments, named, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.argv", ["ffn-widget", *arguments.split()])
    with pytest.raises(SystemExit, match="2"):
        cli.main()
    [line] = capsys.readouterr().err.splitlines()
    assert named in line
    assert not list(tmp_path.iterdir())


def test_without_its_extra_the_figure_command_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "playwright.sync_api", None)
    with pytest.raises(InputError, match=r"pip install .ffn-widget\[figure]"):
        cli.app(["figure", "view=collapse", str(tmp_path / "a.svg")], standalone_mode=False)


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = command("serve", "--port", port := taken.getsockname()[1])
    assert result.returncode == 2
    assert result.stderr == f"ffn-widget: Port {port} is in use. Choose another with --port.\n"


def test_scripts_come_compressed_and_cacheable_under_a_prefix():
    with widget_serve("--prefix", "ffn/", "--model", TINY / "llama") as server:
        base = server.url.replace("/app", "/ffn/")
        scripts = scripts_of(base + "app")
        assert len(scripts) >= 2
        for script in scripts:
            request = urllib.request.Request(base + script, headers={"Accept-Encoding": "gzip"})
            with urllib.request.urlopen(request) as response:
                assert len(gzip.decompress(response.read())) > 1000
                assert "max-age" in response.headers["Cache-Control"]


def test_an_oversized_message_closes_only_its_own_connection():
    async def talk(url):
        polite, rude = await Client.open(url), await Client.open(url)
        with pytest.raises((AssertionError, WebSocketClosedError)):
            await rude.ask("collapse", sentence="a" * 2_000_001)
        return (await polite.ask("collapse", layers="1"))[0]

    with widget_serve() as server:
        assert run_async(talk(server.url))["values"]["layers"] == "1"
