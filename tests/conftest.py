import os
from pathlib import Path

import pytest

os.environ["QT_QPA_PLATFORM"] = "offscreen"

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def data():
    """The folder of real datasets. Read it in place; copy a dataset before editing it."""
    if not SHARED_DATA.is_dir():
        pytest.skip("the real datasets are not in ../shared/data")
    return SHARED_DATA


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Give each test its own caches and settings."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("REVIEWER_HOME", str(folder))
    return folder
