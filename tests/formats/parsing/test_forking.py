"""A big results file is parsed by two processes, which needs a process with one thread."""

import json
import os
import subprocess
import sys

import pytest

import reviewer

SCRIPT = """
import os, sys, reviewer
forks = []
os.register_at_fork(after_in_parent=lambda: forks.append(1))
table = reviewer.load(sys.argv[1], predictions=sys.argv[2]).predictions
assert table.shapes is None or (table.shapes.area() == table.xywh[:, 0]).all()
print([len(forks), table.image.tolist(), table.xywh[:, 0].tolist(), table.score.tolist()])
"""


@pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="needs two cores on Linux"
)
@pytest.mark.parametrize("oddity", [{}, {"image_id": "1"}, {"extra": [{"a": 1}, {"b": 2}] * 150_000}])
@pytest.mark.parametrize("masked", [False, True])
def test_two_processes_read_what_one_does(tmp_path, oddity, masked):
    images = [{"id": i, "file_name": f"{i}.jpg", "width": 99999, "height": 99} for i in (1, 2)]
    labels, results = tmp_path / "labels.json", tmp_path / "results.json"
    labels.write_text(
        json.dumps({"images": images, "annotations": [], "categories": [{"id": 1, "name": "a"}]})
    )
    rows = [
        {"image_id": 1 + i % 2, "category_id": 1, "bbox": [i, 0, 5, 5], "score": i / 4e4}
        for i in range(40_000)
    ]
    for i, row in enumerate(rows if masked else ()):
        row["segmentation"] = [[0, 0, i, 0, 0, 2]]
    rows[30_000] |= oddity
    results.write_text(json.dumps(rows))
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1", "REVIEWER_HOME": str(tmp_path / "other")}
    output = subprocess.check_output([sys.executable, "-c", SCRIPT, labels, results], env=environment)
    table = reviewer.load(labels, predictions=results).predictions
    assert bool(table.shapes) == masked
    assert table.xywh[:, 0].tolist() == [*range(0, 40_000, 2), *range(1, 40_000, 2)]
    assert json.loads(output) == [1, table.image.tolist(), table.xywh[:, 0].tolist(), table.score.tolist()]
