import os
import tempfile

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
