"""How well and how fast copies are found.

The limits were chosen on seeds 0 to 8 and 100 to 102, and on `leaks-ppe`, so other seeds are reported.
`--photos N` times N drawn photos instead, which takes about ten minutes for 100,000. `--peer PYTHON` names
an interpreter that has cleanvision.
"""

import argparse
import csv
import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2

from reviewer.core.paths import resource as bundled
from tests.analysis.copies import scenes
from tests.benchmarks.harness import DATA, run_process

SEEDS = range(300, 303)
COPIED = 20
"""One drawn photo in this many is a copy of the one before it."""
PEER = """
import contextlib, json, sys
from cleanvision import Imagelab
with contextlib.redirect_stdout(sys.stderr):
    lab = Imagelab(sys.argv[1], verbose=False)
    lab.find_issues({"exact_duplicates": {}, "near_duplicates": {}}, verbose=False)
print(json.dumps([group for kind in ("exact", "near") for group in lab.info[f"{kind}_duplicates"]["sets"]]))
"""


def duplicates(folder):
    """The command's answer, from an empty cache; and its seconds, processor seconds and peak MB."""
    with tempfile.TemporaryDirectory() as home:
        before = processor_seconds()
        output, ms, peak = run_process(["-m", "reviewer", "duplicates", folder, "--json"], REVIEWER_HOME=home)
        return json.loads(output), ms / 1000, processor_seconds() - before, peak


def processor_seconds():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def pairs_of(answer, kind=None):
    return {
        frozenset(Path(pair[side]).name for side in "ab")
        for pair in answer["pairs"]
        if kind in (None, pair["kind"])
    }


def peer_pairs(python, folder):
    output = subprocess.run([python, "-c", PEER, folder], capture_output=True, check=True).stdout
    groups = ([Path(path).name for path in group] for group in json.loads(output))
    return {frozenset((a, b)) for group in groups for a in group for b in group if a < b}


def planted(photos, folder, seed):
    command = [sys.executable, DATA.parent / "plant_copies.py", photos, folder, f"--seed={seed}"]
    subprocess.run(command, check=True, capture_output=True)
    return {frozenset(pair[:2]) for pair in json.loads((folder / "truth.json").read_bytes())["pairs"]}


def quality(scratch, peer):
    print(f"Planted copies, seeds {SEEDS[0]} to {SEEDS[-1]}; the target is recall 0.97 at precision 0.98")
    for name, photos in ("coco-val50", DATA / "coco-val50" / "images"), ("demo", bundled("demo", "images")):
        counts = {}
        for seed in SEEDS:
            truth = planted(photos, folder := scratch / f"{name}-{seed}", seed)
            answer = duplicates(folder)[0]
            found = {"reviewer": (pairs_of(answer, "copy"), pairs_of(answer))}
            found |= {"cleanvision": (peer_pairs(peer, folder),) * 2} if peer else {}
            for tool, (copies, every) in found.items():
                counts.setdefault(tool, []).append(
                    (len(copies & truth), len(truth), len(every & truth), len(every))
                )
        for tool, rows in counts.items():
            copies, truth, right, every = map(sum, zip(*rows, strict=True))
            print(f"  {name:<12}{tool:<13}recall {copies / truth:.3f}  precision {right / every:.3f}")


def fixed_cameras(scratch):
    print("Fixed cameras, 40 photos each; the target is no copy")
    backgrounds = sorted((DATA / "coco-val50" / "images").iterdir())[20:22]
    for seed, background in enumerate([*backgrounds, bundled("demo", "images", "board_30.jpg")], SEEDS[0]):
        for name, objects, sides in ("1 to 3 objects", (1, 4), (16, 48)), ("1 tiny object", (1, 2), (8, 16)):
            folder = scratch / f"camera-{seed}-{sides[0]}"
            scenes.fixed_camera(folder / "images", cv2.imread(str(background)), 40, seed, objects, sides)
            answer = duplicates(folder)[0]
            copies, frames = (len(pairs_of(answer, kind)) for kind in ("copy", "scene"))
            print(f"  {background.name:<18}{name:<16}copies {copies}  scenes {frames}")


def real_leaks():
    folder = DATA / "pixels" / "leaks-ppe"
    rows = list(csv.DictReader((folder / "pairs.csv").read_text().splitlines()))
    listed = {Path(row["image"]).name for row in rows if row["train_image"]}
    leaked = set(duplicates(folder)[0]["leaked"])
    found, others = len(leaked & listed), len(leaked - listed)
    print(f"leaks-ppe: {found} of {len(listed)} found (target 45), and {others} others")


def speed(peer):
    folder = DATA / "ppe" / "valid" / "images"
    answer, seconds, busy, peak = duplicates(folder)
    count = answer["images"]
    print(f"ppe, whole process: {count / seconds:.0f} photos a second (target 100), ", end="")
    print(f"{busy / count * 1000:.1f} ms of processor time a photo, {peak:.0f} MB")
    if peer:
        start, before = time.perf_counter(), processor_seconds()
        peer_pairs(peer, folder)
        seconds, busy = time.perf_counter() - start, processor_seconds() - before
        print(f"  cleanvision: {count / seconds:.0f} photos a second, {busy / count * 1000:.1f} ms a photo")


def growth(scratch, count):
    (folder := scratch / "images").mkdir()
    for number in range(count):
        photo = scenes.drawn((SEEDS[0], number - (copy := number % COPIED == 1)))
        photo = (scenes.cropped(photo), cv2.flip(photo, 1))[number // COPIED % 2] if copy else photo
        cv2.imwrite(str(folder / f"{number}.jpg"), photo, [cv2.IMWRITE_JPEG_QUALITY, 70])
    truth = {frozenset((f"{number - 1}.jpg", f"{number}.jpg")) for number in range(1, count, COPIED)}
    answer, seconds, busy, peak = duplicates(folder)
    found = pairs_of(answer)
    print(
        f"{count} drawn photos: {count / seconds:.0f} a second, {busy / count * 1000:.1f} ms of processor",
        end="",
    )
    recall = len(found & truth) / len(truth)
    print(f" time each, {peak:.0f} MB; recall {recall:.3f}, wrong pairs {len(found - truth)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--photos", type=int)
    parser.add_argument("--peer")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if args.photos:
            growth(Path(scratch), args.photos)
        else:
            speed(args.peer)
            quality(Path(scratch), args.peer)
            fixed_cameras(Path(scratch))
            real_leaks()


if __name__ == "__main__":
    main()
