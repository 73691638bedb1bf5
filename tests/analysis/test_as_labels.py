from dataclasses import replace

import numpy as np
import pytest

from reviewer.analysis.fixes import as_labels
from reviewer.core.errors import InputError
from reviewer.metrics.protocols import PROTOCOLS
from reviewer.metrics.scorer import Scorer
from reviewer.metrics.scores import Scores
from tests.analysis.planted_shapes import SHAPES, cell, planted


@pytest.mark.parametrize("shape", SHAPES)
def test_several_predictions_put_no_second_label_on_an_object(shape):
    labels, predictions, truth = planted(shape, 0, ["right", "duplicate", "background"], 10)
    bare = labels.changed(dict.fromkeys(labels.ids[labels.image < 5].tolist()), [])
    scores = Scores(Scorer(bare, predictions, replace(PROTOCOLS["coco"], shape=shape)), 0.5, 0.25)
    added = [after for _, after in as_labels(scores, np.arange(len(predictions))).changes]
    expected = [place for place, what in truth.items() if place[0] < 5 or what == "background"]
    assert sorted(cell(label.image, label.box) for label in added) == expected
    assert all(label.shape for label in added)
    assert [as_labels(scores, [len(predictions) - 1], cls).changes[0][1].cls for cls in (0, 1)] == [0, 1]
    with pytest.raises(InputError):
        as_labels(scores, [len(predictions)])
