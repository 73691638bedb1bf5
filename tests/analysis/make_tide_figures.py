"""Write tide_figures.json: tidecv 1.0.1's figures for the seeded scenes.

tidecv needs the other OpenCV wheel, so run this from the repository's root in an environment of its own:
`python -m tests.analysis.make_tide_figures`.
"""

import json
from pathlib import Path

from tidecv import TIDE, Data

from tests.analysis.error_scenes import street

CASES = [(seed, iou) for seed in range(4) for iou in (0.3, 0.5, 0.75)]
NAMES = {
    "Cls": "wrong_class",
    "Loc": "localisation",
    "Both": "both",
    "Dupe": "duplicate",
    "Bkg": "background",
    "Miss": "missed",
}


def tide_figures(labels, predictions, iou):
    truth, guesses = Data("labels"), Data("predictions")
    for image in range(len(labels.images)):
        truth.add_image(image, str(image))
    for row in zip(labels.image.tolist(), labels.cls.tolist(), labels.xywh.tolist(), strict=True):
        truth.add_ground_truth(*row)
    columns = predictions.image, predictions.cls, predictions.score, predictions.xywh
    for row in zip(*(column.tolist() for column in columns), strict=True):
        guesses.add_detection(*row)
    run = TIDE().evaluate(truth, guesses, pos_threshold=iou, mode=TIDE.BOX)
    return {
        "ap": run.ap / 100,
        "counts": {NAMES[kind.short_name]: count for kind, count in run.count_errors().items()},
        "gains": {NAMES[kind.short_name]: gain / 100 for kind, gain in run.fix_main_errors().items()},
    }


if __name__ == "__main__":
    rows = [json.dumps({"seed": seed, "iou": iou, **tide_figures(*street(seed), iou)}) for seed, iou in CASES]
    Path(__file__).with_name("tide_figures.json").write_text("[\n" + ",\n".join(rows) + "\n]\n")
