import os
from pathlib import Path

import pytest
import yaml

from reviewer.review.demo import demo_copy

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


@pytest.fixture
def boards():
    """The demo in two splits, and its model."""
    dataset, model = demo_copy()
    photos = sorted((dataset.parent / "images").iterdir())
    for name, part in ("train", photos[:5]), ("val", photos[5:8]):
        dataset.with_name(f"{name}.txt").write_text("".join(f"./images/{photo.name}\n" for photo in part))
    config = yaml.safe_load(dataset.read_bytes()) | {"train": "train.txt", "val": "val.txt"}
    dataset.write_text(yaml.safe_dump(config))
    return dataset, model
