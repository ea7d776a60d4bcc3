import os

import pytest
from filelock import FileLock

from tests.helpers import command
from tests.servers import panel_serve, static_site


@pytest.fixture(scope="session")
def live():
    with panel_serve() as server:
        yield server.url


@pytest.fixture(scope="session")
def export_file(tmp_path_factory):
    """Made once for all the processes of a run."""
    own = tmp_path_factory.getbasetemp()
    shared = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own
    file = shared / "site" / "week 3" / "ffn.html"
    file.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(shared / "export.lock"):
        assert file.exists() or command("export", file).returncode == 0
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
