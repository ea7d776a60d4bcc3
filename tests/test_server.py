"""`ffn-widget serve` as a process: whom it lets in, what its page holds, and how it ends."""

import asyncio
import re
import secrets
import signal
import subprocess
import urllib.request

import psutil
import pytest
from bokeh.util.token import get_token_payload
from tornado.httpclient import HTTPClientError

from tests.benchmarks.client import Client
from tests.servers import BIN, ROOT, free_port, run_async, running, scripts_of, widget_serve

PORT = free_port()


@pytest.fixture(scope="module")
def server():
    with widget_serve("--host", "lab-pc", "--host", "https://uni.test:8443/", port=PORT) as process:
        yield process


@pytest.mark.parametrize(
    "origin", [f"http://lab-pc:{PORT}", "http://lab-pc", "https://uni.test:8443"], ids=range(3)
)
def test_a_host_is_let_in(server, origin):
    async def visit():
        return await (await Client.open(server.url, Origin=origin)).ask("quiz")

    assert "parts" in run_async(visit())[0]


@pytest.mark.parametrize(
    "origin", [f"http://other:{PORT}", f"http://uni.test:{PORT}"], ids=range(2)
)
def test_another_origin_is_not(server, origin):
    with pytest.raises(HTTPClientError, match="403"):
        run_async(Client.open(server.url, Origin=origin))


def assert_no_secret_comes_back(url):
    secret = secrets.token_hex(3500)
    headers = {"Cookie": f"login={secret}", "Authorization": f"Bearer {secret}"}
    with urllib.request.urlopen(urllib.request.Request(url, headers=headers)) as response:
        page = response.read().decode()
    token = re.search(r'"token":\s*"([^"]+)"', page)[1]
    assert len(token) < 1000 and secret not in page + str(get_token_payload(token))


def test_no_cookie_or_header_is_copied_into_the_page(server):
    assert_no_secret_comes_back(server.url)


def test_a_link_to_the_root_keeps_its_query(server):
    with urllib.request.urlopen(server.url.removesuffix("app") + "?view=quiz") as response:
        assert response.url.endswith("/app?view=quiz")


def listens_on(process):
    return {each.laddr.ip for each in process.net_connections() if each.status == "LISTEN"}


def test_make_run_starts_this_server_and_it_listens_on_loopback_alone(server):
    planned = subprocess.check_output(["make", "-n", "run"], cwd=ROOT, text=True)
    assert re.search(r"^\S*ffn-widget serve$", planned, re.MULTILINE)
    assert listens_on(server) == {"127.0.0.1"}


def test_the_readmes_panel_serve_is_as_safe_and_as_light_for_each_visitor():
    line = re.search(r"^panel (serve app.py.*)", (ROOT / "README.md").read_text("utf-8"), re.M)
    port = free_port()
    with running([BIN / "panel", *line[1].split(), "--port", port], port) as process:
        assert scripts_of(process.url) == scripts_of(process.url) != []
        assert_no_secret_comes_back(process.url)
        assert listens_on(process) == {"127.0.0.1"}


@pytest.mark.parametrize(("number", "processes"), [(signal.SIGINT, 1), (signal.SIGTERM, 2)])
def test_a_signal_ends_every_process_whatever_is_queued(number, processes):
    def is_worker(process):
        return "multiprocessing" in " ".join(process.cmdline())

    async def interrupt(process):
        for seed in range(3):
            client = await Client.open(process.url)
            message = {"view": "collapse", "download": "lesson", "values": {"seed": str(seed)}}
            assert "waiting" in await client.send_message(message)
        while sum(map(is_worker, process.children(recursive=True))) < 2:  # and its tracker
            await asyncio.sleep(0.05)
        family = [process, *process.children(recursive=True)]
        assert sum(not is_worker(each) for each in family) == (1 if processes == 1 else 3)
        process.send_signal(number)
        return family

    with widget_serve("--processes", processes) as process:
        family = run_async(interrupt(process))
        assert process.wait(30) == 0
        for child in psutil.wait_procs(family[1:], timeout=10)[1]:
            assert child.status() == psutil.STATUS_ZOMBIE  # where nothing collects orphans
