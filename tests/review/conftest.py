import pytest

from tests.review import datasets


@pytest.fixture
def root(tmp_path):
    return tmp_path / "数据 set"


@pytest.fixture
def yolo(root):
    return datasets.yolo(root)


@pytest.fixture
def coco(root):
    return datasets.coco(root)


@pytest.fixture
def first_file(root, yolo):
    """The label file of the YOLO dataset's labels 0, 1 and 2."""
    return root / "labels" / "val" / "图 0.txt"
