"""Getting the browser's runtime, from a registry of the test's own."""

import dataclasses
import hashlib
import subprocess
import sys
from http.server import SimpleHTTPRequestHandler

import pytest

from ffn_widget.common.errors import InputError
from ffn_widget.export.runtime import download
from ffn_widget.jobs.progress import reporting_to
from tests.helpers import ROOT
from tests.servers import static_site

DATA = b"a package" * 1000
PINNED = {"size": len(DATA), "sha256": hashlib.sha256(DATA).hexdigest()}
PYODIDE, NUMPY = (dataclasses.replace(d, **PINNED) for d in (download.PYODIDE, download.NUMPY))


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """Both registries, named in the files where npm and pip keep them."""
    site = tmp_path / "site"
    files = {
        f"npm/pyodide/-/{PYODIDE.file}": DATA,
        "simple/numpy/index.html": f'<a href="../../files/{NUMPY.file}#sha256=0">'.encode(),
        f"files/{NUMPY.file}": DATA,
    }
    for name, data in files.items():
        (site / name).parent.mkdir(parents=True)
        (site / name).write_bytes(data)
    with static_site(site) as url:
        url = url.replace("//", "//teacher:secret@")
        (tmp_path / ".npmrc").write_text(f"; ours\nregistry = {url}/npm/\n")
        (tmp_path / "pip.conf").write_text(f"[install]\nindex-url = {url}/simple/\n")
        for name in ("npm_config_registry", "PIP_INDEX_URL", "UV_DEFAULT_INDEX", "UV_INDEX_URL"):
            monkeypatch.delenv(name, raising=False)
            monkeypatch.delenv(name.upper(), raising=False)
        monkeypatch.chdir(tmp_path)
        monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.conf"))
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
        assert (PYODIDE.registry(), NUMPY.registry()) == (f"{url}/npm/", f"{url}/simple/")
        yield site


@pytest.mark.parametrize("part", [PYODIDE, NUMPY], ids=["npm", "pypi"])
def test_a_part_is_downloaded_with_progress_and_then_kept(mirror, part):
    shares = []
    with reporting_to(lambda doing, share: shares.append(share)):
        assert download.fetch(part) == DATA
    assert (shares[0], shares[-1]) == (0, 1)
    (download.cache_folder() / part.file).write_bytes(b"damaged")
    assert download.fetch(part) == DATA
    next(mirror.rglob(part.file)).unlink()
    assert download.fetch(part) == DATA


@pytest.mark.parametrize(
    ("sent", "cause"), [(DATA[::-1], "SHA-256"), (None, "answered 404")], ids=[0, 1]
)
def test_a_wrong_or_absent_file_is_named_and_not_kept(mirror, sent, cause):
    file = next(mirror.rglob(PYODIDE.file))
    file.write_bytes(sent) if sent else file.unlink()
    with pytest.raises(InputError, match=f"{PYODIDE.file}.* from 127.0.0.1:.*{cause}") as raised:
        download.fetch(PYODIDE)
    assert "secret" not in str(raised.value)
    assert not list(download.cache_folder().iterdir())


@pytest.mark.parametrize("fault", ["busy", "cut"])
def test_a_download_that_breaks_once_is_tried_again(mirror, monkeypatch, fault):
    def break_once(handler, whole=SimpleHTTPRequestHandler.do_GET):
        monkeypatch.setattr(SimpleHTTPRequestHandler, "do_GET", whole)
        handler.send_response(503 if fault == "busy" else 200)
        handler.send_header("Content-Length", len(DATA))
        handler.end_headers()
        handler.wfile.write(DATA[:100])

    monkeypatch.setattr(SimpleHTTPRequestHandler, "do_GET", break_once)
    assert download.fetch(PYODIDE) == DATA


def test_every_view_but_the_model_answers_without_what_a_browser_lacks():
    program = """if True:
        import json, sys
        lacking = "bokeh panel psutil safetensors scipy tokenizers ffn_widget.models.model"
        for name in lacking.split():
            sys.modules[name] = None
        from ffn_widget.export.runtime.answers import BrowserLesson
        from ffn_widget.views import VIEWS, showing
        for view in VIEWS.keys() - set(showing("models")):
            reply = BrowserLesson().reply(json.dumps({"view": view}), lambda doing, share: True)
            assert json.loads(reply)["parts"], view
    """
    subprocess.run([sys.executable, "-c", program], cwd=ROOT, check=True)
