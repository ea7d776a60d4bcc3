"""Fixtures for the tests that drive Chromium."""

from urllib.parse import urlsplit

import pytest

from tests.driver import Learner
from tests.servers import chromium


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import expect  # The environment with PyTorch has no Playwright.

    expect.set_options(timeout=30_000)
    with chromium() as launched:
        yield launched


@pytest.fixture
def new_page(browser):
    """Pages that fail the test if a script throws, or if a request tries to leave the machine."""
    contexts, faults = [], []

    def is_outside(url):
        return url.startswith("http") and urlsplit(url).hostname not in ("localhost", "127.0.0.1")

    def make(width=1280, height=720, strict=True, **options):
        context = browser.new_context(viewport={"width": width, "height": height}, **options)
        contexts.append(context)
        noted = faults if strict else []
        context.on("request", lambda request: is_outside(request.url) and noted.append(request.url))
        context.on("weberror", lambda error: noted.append(error.error))
        return context.new_page()

    yield make
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def visit(new_page):
    def open_lesson(url, **options):
        page = new_page(**options)
        page.goto(url)
        return Learner(page)

    return open_lesson
