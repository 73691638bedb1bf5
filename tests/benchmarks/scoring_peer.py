"""One peer scorer in a process of its own: `scoring_peer.py MODULE LABELS PREDICTIONS REPEATS [IOU_TYPE]`.

With 0 repeats it only scores once, as a user's script would, to be timed from outside.
"""

import importlib
import json
import sys
import time

module, labels, predictions, repeats, kind = [*sys.argv[1:], "bbox"][:5]
if module == "pycocotools":
    from pycocotools.coco import COCO
    from pycocotools.cocoeval import COCOeval
else:
    peer = importlib.import_module(module)
    COCO, COCOeval = peer.COCO, peer.COCOeval
truth = COCO(labels)
results = truth.loadRes(predictions)


def median(values):
    values = sorted(values)
    return values[len(values) // 2]


def score(iou=None):
    start = time.perf_counter()
    evaluation = COCOeval(truth, results, kind)
    if iou:  # only what AP at one threshold needs
        params = evaluation.params
        params.iouThrs, params.maxDets, params.areaRng, params.areaRngLbl = [iou], [100], [[0, 1e10]], ["all"]
        evaluation.params = params
    evaluation.evaluate()
    evaluation.accumulate()
    if not iou:
        evaluation.summarize()
    return (time.perf_counter() - start) * 1000, None if iou else [float(value) for value in evaluation.stats]


runs = [score() for _ in range(max(int(repeats), 1))]
measured = {"twelve": median(ms for ms, _ in runs), "numbers": runs[0][1]}
if module == "hotcoco" and kind == "bbox" and int(repeats):
    measured["one_iou"] = median(score(0.52 + 0.02 * i)[0] for i in range(int(repeats)))
sys.stdout.flush()
print("\n" + json.dumps(measured))
