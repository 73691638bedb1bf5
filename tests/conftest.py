import os
import shutil
from pathlib import Path
from types import SimpleNamespace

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


@pytest.fixture(autouse=os.name == "nt")
def no_symbolic_links(monkeypatch):
    """A test ends at its first link. Windows asks for privileges, and Wine only pretends to make it."""

    def symlink(target, link, *_, **__):
        if not str(link).endswith("current"):  # pytest makes one such beside each temporary folder.
            pytest.skip("needs symbolic links")

    monkeypatch.setattr(os, "symlink", symlink)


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


@pytest.fixture
def trained(tmp_path):
    """A project with the demo's data, and a folder as Ultralytics leaves it after training on that."""
    project, (data, onnx) = tmp_path / "project", demo_copy()
    shutil.copytree(data.parent, project / "sets" / "板")
    folder = project / "runs" / "detect" / "train2"
    (folder / "weights").mkdir(parents=True)
    (folder / "weights" / "best.pt").write_bytes(b"PK\x03\x04")

    def name_data(text):
        (folder / "args.yaml").write_text(f"task: detect\ndata: {text}\nimgsz: 300\n", "utf-8")

    name_data(data := project / "sets" / "板" / "data.yaml")
    return SimpleNamespace(
        project=project, folder=folder, weights=folder / "weights", data=data, onnx=onnx, name_data=name_data
    )


@pytest.fixture
def yolo(tmp_path, trained, monkeypatch):
    """A `yolo` on the path that logs its arguments, and exports the demo's model."""
    path, log = tmp_path / "bin" / "yolo", tmp_path / "yolo.log"
    path.parent.mkdir()
    path.write_text(
        f'#!/bin/sh\nprintf "%s" "$* $YOLO_AUTOINSTALL" > "{log}"\ncp "{trained.onnx}" model.onnx'
    )
    path.chmod(0o755)
    monkeypatch.setenv("PATH", f"{path.parent}{os.pathsep}{os.environ['PATH']}")
    return SimpleNamespace(path=path, log=log)
