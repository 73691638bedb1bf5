"""The labels settle what would otherwise be asked."""

import numpy as np
import pytest

from reviewer.core.errors import AmbiguousInput
from reviewer.core.tables import Labels
from reviewer.inference.jobs.job import Job
from tests.inference.graphs import dataset, replaying
from tests.inference.layouts.test_layouts import STRETCHED, table


@pytest.fixture
def job(tmp_path):
    """A YOLOv1 whose one box is `STRETCHED`, or a smaller one if its sizes are square roots."""
    grid = table((1, 7, 7, 30), np.s_[0, 3, 2, 5:10], (0.8, 0.5, 0.2, 0.6, 0.8))
    grid[0, 3, 2, 10] = 0.9
    model = replaying(tmp_path / "m.onnx", grid, shape=(1, 3, 448, 448))
    return lambda box: Job(model, Labels.build(dataset(tmp_path).images, ["a"], [0], [0], [box]))


@pytest.mark.parametrize(
    ("box", "layout"), [(STRETCHED, "yolov1-cells"), ((76, 32, 8, 36), "yolov1-cells-sqrt")]
)
def test_the_layout_that_fits_the_labels_is_taken(job, box, layout):
    run = job(box).run()
    assert run.predictions.xywh.tolist() == [pytest.approx(box)]
    assert f"--layout {layout}" in next(note.text for note in run.notes if note.code == "model-reading")


def test_where_none_fits_the_user_is_asked(job):
    with pytest.raises(AmbiguousInput) as asked:
        job((0, 0, 20, 20)).run()
    assert len(asked.value.choices) == 2
