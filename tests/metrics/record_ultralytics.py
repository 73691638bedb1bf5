"""Record Ultralytics' own figures for the test scenes, in an environment that has it:

python -m tests.metrics.record_ultralytics ultralytics           with 8.4.190
python -m tests.metrics.record_ultralytics ultralytics-legacy    with 8.4.0
"""

import json
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import torch
from ultralytics.engine.validator import BaseValidator
from ultralytics.utils.metrics import ap_per_class, box_iou

from reviewer.core.geometry import to_corners
from tests.metrics.scenes import scene


def figures(labels, predictions):
    labels = labels.take(~labels.crowd)
    validator = SimpleNamespace(iouv=torch.linspace(0.5, 0.95, 10))
    correct = np.zeros((len(predictions), 10), bool)
    for image in range(len(labels.images)):
        own, rows = labels.take(labels.in_image(image)), np.flatnonzero(predictions.image == image)
        rows = rows[np.argsort(-predictions.score[rows])]
        if len(own) and len(rows):
            iou = box_iou(
                torch.tensor(to_corners(own.xywh)), torch.tensor(to_corners(predictions.xywh[rows]))
            )
            classes = torch.tensor(predictions.cls[rows]), torch.tensor(own.cls)
            correct[rows] = BaseValidator.match_predictions(validator, *classes, iou).numpy()
    ap = ap_per_class(correct, predictions.score, predictions.cls, labels.cls)[5]
    return [ap[:, 0].mean(), ap[:, 5].mean(), ap.mean()]


if __name__ == "__main__":
    path = Path(__file__).with_name("ultralytics_figures.json")
    recorded = json.loads(path.read_text()) if path.exists() else {}
    recorded[sys.argv[1]] = [figures(*scene(seed, ties=False)) for seed in range(40)]
    path.write_text(json.dumps(recorded) + "\n")
