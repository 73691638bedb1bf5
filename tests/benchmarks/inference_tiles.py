"""Large scenes with no option, beside SAHI on the same ONNX file.

python -m tests.benchmarks.inference_tiles SCENES.json... [--peer PYTHON_WITH_SAHI_AND_ULTRALYTICS]

Each file has COCO labels, with the photos in `images` beside it. Our time is the whole `reviewer score`
process with an empty cache. SAHI's leaves out its imports, loading the model, and scoring.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.harness import DATA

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
SAHI_SETTINGS = [(640, 0.001), (640, 0.05), (960, 0.001), (1280, 0.001)]
"""The side of a tile, and the confidence floor."""


def score(labels, *arguments):
    with tempfile.TemporaryDirectory() as home:
        command, start = [sys.executable, "-m", "reviewer", "score", labels, "--json"], time.perf_counter()
        done = subprocess.run(
            [*command, *arguments], env=os.environ | {"REVIEWER_HOME": home}, capture_output=True
        )
        return json.loads(done.stdout)["map50_95"], time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("scenes", nargs="+")
    parser.add_argument("--model", default=str(DATA / "models" / "yolov8n.onnx"))
    parser.add_argument("--peer")
    args = parser.parse_args()
    for labels in args.scenes:
        print(labels)
        for title, options in (("reviewer", ()), ("reviewer, no tiles", ("--tiles", "off"))):
            print(
                "  {:26}mAP50-95 {:.3f} in {:.1f} s".format(
                    title, *score(labels, "--model", args.model, *options)
                )
            )
        for side, floor in SAHI_SETTINGS if args.peer else ():
            with tempfile.TemporaryDirectory() as scratch:
                out = str(Path(scratch) / "sahi.json")
                printed = subprocess.check_output(
                    [args.peer, "-c", SAHI, labels, args.model, out, str(side), str(floor)]
                )
                title, seconds = f"SAHI, {side} px from {floor}", float(printed.splitlines()[-1])
                print(f"  {title:26}mAP50-95 {score(labels, '-p', out)[0]:.3f} in {seconds:.1f} s")


if __name__ == "__main__":
    main()
