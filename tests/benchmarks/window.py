"""The real window with all its docks on screen, on a 1920 × 1080 display, as in:

xvfb-run -s "-screen 0 1920x1080x24" python packaging/run.py bench window
"""

import argparse
import json
import os
import shutil
import tempfile
import time
from pathlib import Path

import cv2

from reviewer.core.paths import resource
from tests.benchmarks.harness import DATA, run_process, workload_folder
from tests.benchmarks.shapes import workload_files

PROBE = "tests.benchmarks.window_probe"
EVERYTHING = "tabs suspects spread next drag actions"


def photos(scratch, size):
    """Up to 50 real photos at one size, or the demo's where there are none."""
    folder = scratch / f"photos-{size[0]}x{size[1]}"
    if not folder.exists():
        folder.mkdir()
        source = DATA / "coco-val50" / "images" if DATA.is_dir() else resource("demo", "images")
        for path in sorted(source.iterdir())[:50]:
            cv2.imwrite(
                str(folder / path.name),
                cv2.resize(cv2.imread(str(path)), size, interpolation=cv2.INTER_CUBIC),
            )
    return sorted(folder.iterdir())


def link_photos(folder, count, sources):
    folder.mkdir(parents=True)
    for index in range(count):
        os.link(sources[index % len(sources)], folder / f"{index + 1:012d}.jpg")


def workload(scratch, name, count):
    source, folder = workload_folder(name), scratch / name
    link_photos(folder / "images", count, photos(scratch, (640, 480)))
    shutil.copy(source / "labels.json", folder)
    return [folder / "labels.json", "-p", source / "predictions.json"]


def shaped(scratch, kind):
    """Each image has a photo of its own size, but for the large scenes, which share one size."""
    labels, predictions = workload_files(kind)
    (folder := scratch / kind / "images").mkdir(parents=True)
    for image in json.loads(labels.read_text())["images"]:
        size = (image["width"], image["height"]) if kind != "obb" else (1600, 1600)
        sources = photos(scratch, size)
        os.link(sources[image["id"] % len(sources)], folder / image["file_name"])
    return [shutil.copy(labels, folder.parent), "-p", predictions]


def yolo(scratch, name, count, size, boxes):
    """`boxes` labels an image, on a grid."""
    folder = scratch / name
    link_photos(folder / "images", count, photos(scratch, size))
    (folder / "labels").mkdir()
    rows = "".join(f"0 {(i % 20 + 0.5) / 20} {(i // 20 + 0.5) / 15} 0.045 0.06\n" for i in range(boxes))
    for index in range(count):
        (folder / "labels" / f"{index + 1:012d}.txt").write_text(rows)
    return [folder]


def ppe(scratch):
    shutil.copytree(DATA / "ppe", scratch / "ppe", copy_function=shutil.copyfile)
    for folder in (scratch / "ppe", *(scratch / "ppe").rglob("*/")):
        folder.chmod(0o755)
    return [scratch / "ppe", "-p", scratch / "ppe" / "predictions.json"]


CASES = {
    "ppe": (EVERYTHING, ppe),
    "M": (EVERYTHING, lambda scratch: workload(scratch, "M", 5000)),
    "L": (EVERYTHING, lambda scratch: workload(scratch, "L", 50000)),
    "300-boxes": ("spread next", lambda scratch: [*workload(scratch, "dense", 5000), "--conf", "0"]),
    "masks": ("spread next drag", lambda scratch: shaped(scratch, "segm")),
    "keypoints": ("spread next drag", lambda scratch: shaped(scratch, "keypoints")),
    "rotated": ("spread next drag", lambda scratch: shaped(scratch, "obb")),
    "12-megapixels": ("spread next", lambda scratch: yolo(scratch, "large", 80, (4000, 3000), 10)),
    "50000-images": ("spread next", lambda scratch: yolo(scratch, "many", 50000, (640, 480), 7)),
}


def probe(home, *arguments):
    output, _, peak = run_process(
        ["-m", PROBE, *arguments], PROBE_START=str(time.time()), REVIEWER_HOME=str(home)
    )
    return json.loads(output) | {"peak MB": round(peak)}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "--inputs", nargs="+", choices=CASES, default=[c for c in CASES if c != "ppe" or DATA.is_dir()]
    )
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        print("bare Qt window:", probe(scratch, "bare"))
        for case in args.inputs:
            measures, prepare = CASES[case]
            arguments = prepare(scratch)
            print(f"\n{case}")
            for key, value in probe(scratch / f"home-{case}", measures, *arguments).items():
                print(f"  {key}: {value}", flush=True)
            print("  opened again:", probe(scratch / f"home-{case}", "", *arguments))


if __name__ == "__main__":
    main()
