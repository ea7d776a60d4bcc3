import shutil

import pytest
from huggingface_hub import constants

from tests.helpers import TINY
from tests.models.folders import edit_json


@pytest.fixture(autouse=True)
def readings(tmp_path, monkeypatch):
    """Where readings of the sentences are kept: at first, none."""
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "assets"))
    return tmp_path / "assets"


@pytest.fixture
def copy(tmp_path):
    def make(family, **changes):
        folder = shutil.copytree(TINY / family, tmp_path / family)
        edit_json(folder / "config.json", **changes)
        return folder

    return make
