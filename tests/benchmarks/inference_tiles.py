"""Large scenes with no option, beside SAHI on the same ONNX file.

python -m tests.benchmarks.inference_tiles SCENES.json... [--peer PYTHON_WITH_SAHI_AND_ULTRALYTICS]

Each file has COCO labels, with the photos in `images` beside it. Each side is timed from the photos' files to
their boxes, and as a whole process: ours with an empty cache and with scoring, SAHI's without scoring.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import reviewer
from tests.benchmarks.harness import DATA

OURS = """
import sys, reviewer
from reviewer.inference.settings import ModelSettings

review = reviewer.load(sys.argv[1], model=sys.argv[2], model_settings=ModelSettings(tiles=sys.argv[3]))
print(review.scores().map50_95, review.run.seconds * len(review.images))
"""
SAHI = """
import json, sys, time
from pathlib import Path
from sahi import AutoDetectionModel
from sahi.predict import get_sliced_prediction

labels, model, out, side, floor = sys.argv[1:]
content, rows = json.loads(Path(labels).read_text()), []
ids = {category["name"]: category["id"] for category in content["categories"]}
model = AutoDetectionModel.from_pretrained("ultralytics", model, confidence_threshold=float(floor))
start = time.perf_counter()
for image in content["images"]:
    photo = str(Path(labels).with_name("images") / image["file_name"])
    found = get_sliced_prediction(photo, model, int(side), int(side), verbose=0).object_prediction_list
    rows += [
        {"image_id": image["id"], "category_id": ids[one.category.name], "score": float(one.score.value),
         "bbox": list(map(float, one.bbox.to_xywh()))}
        for one in found
    ]
print(time.perf_counter() - start)
Path(out).write_text(json.dumps(rows))
"""
SAHI_SETTINGS = [(640, 0.001), (960, 0.001), (1280, 0.001)]
"""The side of a tile, and the confidence floor."""


def timed(command, **environment):
    start = time.perf_counter()
    printed = subprocess.run(command, env=os.environ | environment, capture_output=True, check=True).stdout
    return printed.splitlines()[-1], time.perf_counter() - start


def show(title, figure, inner, whole):
    print(f"  {title:26}mAP50-95 {figure:.3f}; files to boxes {inner:.1f} s; whole process {whole:.1f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("scenes", nargs="+")
    parser.add_argument("--model", default=str(DATA / "models" / "yolov8n.onnx"))
    parser.add_argument("--peer")
    args = parser.parse_args()
    for labels in args.scenes:
        print(labels)
        for tiles in ("auto", "off"):
            with tempfile.TemporaryDirectory() as home:
                line, seconds = timed(
                    [sys.executable, "-c", OURS, labels, args.model, tiles], REVIEWER_HOME=home
                )
                show(f"reviewer, tiles {tiles}", *map(float, line.split()), seconds)
        for side, floor in SAHI_SETTINGS if args.peer else ():
            with tempfile.TemporaryDirectory() as scratch:
                out = str(Path(scratch) / "sahi.json")
                line, seconds = timed([args.peer, "-c", SAHI, labels, args.model, out, str(side), str(floor)])
                show(
                    f"SAHI, {side} px from {floor}",
                    reviewer.load(labels, out).scores().map50_95,
                    float(line),
                    seconds,
                )


if __name__ == "__main__":
    main()
