import sys
from contextlib import ExitStack
from pathlib import Path
from sysconfig import get_path

import pytest
from filelock import FileLock

from ffn_widget.common.resources import ASSETS
from tests.helpers import ROOT, command
from tests.servers import panel_serve, static_site


@pytest.fixture(scope="session")
def live(tmp_path_factory, worker_id):
    """One server for all of xdist's workers, since a new one must prepare each view again."""
    own = tmp_path_factory.getbasetemp()
    shared = own if worker_id == "master" else own.parent
    address, starting = shared / "live.txt", FileLock(shared / "live.lock")
    with ExitStack() as stack:
        with starting:
            if is_owner := not address.exists():
                address.write_text(stack.enter_context(panel_serve()).url)
            url, using = address.read_text(), FileLock(shared / f"{worker_id}.using")
            using.acquire()
        yield url
        using.release()
        if is_owner:  # It takes no new users, and waits for those that it has.
            with starting:
                address.unlink()
                users = list(shared.glob("*.using"))
            for user in users:
                with FileLock(user):
                    pass


@pytest.fixture(scope="session")
def export_file():
    """It takes most of a minute, so it is made again only when the package or a library changes."""
    folder = ROOT / ".pytest_cache/export" / Path(sys.prefix).name
    file = folder / "week 3/ffn.html"
    file.parent.mkdir(parents=True, exist_ok=True)
    # A folder's time changes when a file is added to it or removed.
    sources = [*ROOT.glob("ffn_widget/**/*.py"), *ASSETS.rglob("*"), Path(get_path("purelib"))]
    with FileLock(folder / "lock"):
        if not file.exists() or file.stat().st_mtime < max(p.stat().st_mtime for p in sources):
            assert command("export", file).returncode == 0
    return file


@pytest.fixture(scope="session")
def exported(export_file):
    with static_site(export_file.parent.parent) as site:
        yield f"{site}/week%203/ffn.html"


@pytest.fixture(params=["live", "exported"])
def url(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def course_page(new_page, tmp_path):
    """Opens some HTML on an origin of its own."""
    with static_site(tmp_path) as site:

        def open_page(body, **options):
            (tmp_path / "index.html").write_text(f"<!DOCTYPE html><title>Course</title>{body}")
            page = new_page(**options)
            page.goto(site)
            return page

        yield open_page
