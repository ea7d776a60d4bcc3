import os
import tempfile

import pytest
from hypothesis import HealthCheck, settings

# What a model makes of the reading sentences is kept here, and not in the home folder.
_kept = tempfile.TemporaryDirectory()
os.environ.setdefault("HF_ASSETS_CACHE", _kept.name)

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")

pytest_plugins = ["tests.fixtures"]

# Frames and history behave differently in the headless shell, and learners have the whole browser.
HISTORY = ("embedding", "faults", "links", "scorm", "tour", "untidy_use", "walk")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """`make test` leaves out what is marked here. The whole lesson takes too long to export."""
    for item in items:
        in_folder = item.path.parent.name == "browser"
        drives_one = in_folder or "browser" in item.fixturenames
        is_journey = item.get_closest_marker("journey") and "[exported" not in item.name
        if drives_one and not is_journey:
            item.add_marker("browser")
        if in_folder and item.path.stem.removeprefix("test_") in HISTORY:
            item.add_marker("history")
