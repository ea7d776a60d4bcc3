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


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames or item.path.parent.name == "browser":
            item.add_marker("browser")
