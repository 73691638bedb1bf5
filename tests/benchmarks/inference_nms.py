"""From a move of the NMS slider to the new figures in the window, on copies of a COCO set's photos.

python -m tests.benchmarks.inference_nms [--images 5000] [--folder KEPT]

The model runs once first, which takes minutes on a CPU. With `--folder`, that is kept for the next time.
"""

import argparse
import json
import os
import shutil
import tempfile
import time
from pathlib import Path

from tests.benchmarks.harness import DATA


def copies(source, folder, count):
    """A COCO file of `count` images, which go round those of `source`."""
    content = json.loads((source / "instances.json").read_text())
    images, labels = [], []
    (folder / "images").mkdir(parents=True)
    for number in range(count):
        image = content["images"][number % len(content["images"])]
        images.append(image | {"id": number, "file_name": f"{number}.jpg"})
        shutil.copyfile(source / "images" / image["file_name"], folder / "images" / f"{number}.jpg")
        own = (label for label in content["annotations"] if label["image_id"] == image["id"])
        labels += [label | {"image_id": number, "segmentation": []} for label in own]
    labels = [label | {"id": number} for number, label in enumerate(labels, 1)]
    (folder / "instances.json").write_text(json.dumps(content | {"images": images, "annotations": labels}))


def measure(folder, model):
    import reviewer
    from reviewer.gui import app
    from tests.gui.driver import Driver, wait_until

    reviewer.load(folder / "instances.json", model=model)
    _, window = app.start(None)
    driver = Driver(window)
    session = driver.open(folder / "instances.json", model=model)
    panel = driver.panel("nms")
    for hundredths in (51, 31, 91, 11, 66):
        before, start = session.view.predictions, time.perf_counter()
        panel.iou.slider.setValue(hundredths)
        wait_until(lambda before=before: session.view.predictions is not before)
        seconds, boxes = time.perf_counter() - start, len(session.view.predictions)
        print(f"NMS IoU {hundredths / 100}: {seconds:.2f} s, {boxes} boxes on {session.scores.images} images")
        driver.settle()
    window.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--model", type=Path, default=DATA / "models" / "yolov8n.onnx")
    parser.add_argument("--images", type=int, default=5000)
    parser.add_argument("--folder", type=Path)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.folder or Path(scratch)
        os.environ["REVIEWER_HOME"] = str(folder / "home")
        if not (folder / "set").exists():
            copies(DATA / "coco-val50", folder / "set", args.images)
        for kept in (*(folder / "home").rglob("boxes-*"), *(folder / "home").rglob("*.json")):
            kept.unlink()  # so that no setting has been seen before
        measure(folder / "set", args.model)


if __name__ == "__main__":
    main()
