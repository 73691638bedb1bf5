"""Check every layout that Ultralytics exports against its own predictor on the same file.

    python tests/benchmarks/inference_exports.py --peer ULTRALYTICS_PYTHON PHOTO [KIND ...]

The models are built from Ultralytics' configurations with seeded random weights, so nothing is downloaded.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from reviewer.core.geometry import from_corners
from reviewer.core.photos import decode
from reviewer.core.tables import Images, Labels
from reviewer.inference.jobs.job import Job
from reviewer.inference.settings import ModelSettings
from reviewer.metrics.overlap import box_iou

PEER = Path(__file__).with_name("inference_peer.py")
EXPORTS = {
    "v5u": ("yolov5n.yaml", {}),
    "v8": ("yolov8n.yaml", {}),
    "v8-p6": ("yolov8n-p6.yaml", {"imgsz": [128, 192]}),
    "v8-batch-4": ("yolov8n.yaml", {"batch": 4}),
    "v8-float16": ("yolov8n.yaml", {"quantize": 16}),
    "v8-nms": ("yolov8n.yaml", {"nms": True}),
    "v8-nms-dynamic": ("yolov8n.yaml", {"nms": True, "dynamic": True, "batch": 2, "imgsz": [160, 160]}),
    "v8-segment": ("yolov8n-seg.yaml", {}),
    "v8-segment-nms": ("yolov8n-seg.yaml", {"nms": True}),
    "v8-pose": ("yolov8n-pose.yaml", {}),
    "v9": ("yolov9t.yaml", {}),
    "v10": ("yolov10n.yaml", {}),
    "v10-end-to-end": ("yolov10n.yaml", {"nms": False}),
    "11": ("yolo11n.yaml", {}),
    "12": ("yolo12n.yaml", {}),
    "26": ("yolo26n.yaml", {}),
    "26-end-to-end": ("yolo26n.yaml", {"nms": False}),
    "26-segment-end-to-end": ("yolo26n-seg.yaml", {"nms": False}),
    "26-pose-end-to-end": ("yolo26n-pose.yaml", {"nms": False}),
    "rt-detr": ("rtdetr-l.yaml", {"imgsz": [160, 160]}),
}
CONFIDENCE = 0.05


def compare(model: Path, photo: Path) -> tuple[str, int, int, int]:
    """The layout, our boxes, the peer's, and how many of the peer's we have too."""
    theirs = np.array(json.loads(model.with_suffix(".json").read_text())).reshape(-1, 6)
    theirs = theirs[(theirs[:, 2:4] > theirs[:, :2]).all(axis=1)]
    labels = Labels.build(Images.build([photo.name], [photo]), [], [], [], [])
    end_to_end = "end-to-end" in model.stem or "detr" in model.stem  # its predictor keeps every row of these
    job = Job(model, labels, ModelSettings(min_confidence=CONFIDENCE, best_class_only=not end_to_end))
    ours = job.run().predictions
    size = np.tile(decode(photo).shape[1::-1], 2)
    boxes = from_corners(theirs[:, :4].clip(0, size))
    same = box_iou(boxes[:, None], ours.xywh[None]) > 0.97
    same &= (theirs[:, 5:] == ours.cls) & (abs(theirs[:, 4:5] - ours.score) < 1e-3)
    return job.profile.layout, len(ours), len(theirs), int(same.any(axis=1).sum())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("photo", type=Path, help="one that is not square")
    parser.add_argument("kinds", nargs="*", default=list(EXPORTS), metavar="KIND", help=", ".join(EXPORTS))
    parser.add_argument("--peer", required=True, help="a Python that has Ultralytics")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep and reuse the exports")
    args = parser.parse_args()
    failures = 0
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["REVIEWER_HOME"] = scratch
        folder = (args.keep or Path(scratch)).resolve()
        folder.mkdir(exist_ok=True)
        wanted = {kind: EXPORTS[kind] for kind in args.kinds if not (folder / f"{kind}.json").exists()}
        task = {"exports": wanted, "photo": str(args.photo.resolve()), "confidence": CONFIDENCE}
        if wanted:
            subprocess.run([args.peer, PEER, "export", json.dumps(task)], cwd=folder, check=True)
        for kind in args.kinds:
            layout, ours, theirs, shared = compare(folder / f"{kind}.onnx", args.photo)
            # Its predictor also drops the boxes whose masks are empty.
            agreed = 0 < theirs == shared and (ours == theirs or "segment" in kind)
            failures += not agreed
            print(
                f"{kind:24}{layout:12}{ours:4} boxes, peer {theirs:4}, alike {shared:4}",
                "" if agreed else "DIFFERENT",
            )
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
