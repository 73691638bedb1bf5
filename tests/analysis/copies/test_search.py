import csv
import shutil
from pathlib import Path

import cv2
import numpy as np
import pytest

import reviewer
from reviewer.analysis import copies as finder
from reviewer.analysis.copies import candidates, fingerprints
from reviewer.analysis.copies.pairs import groups
from reviewer.core.errors import Cancelled, InputError
from reviewer.core.paths import resource
from tests.analysis.copies.scenes import cropped, drawn, fixed_camera, leaky, write_split

ALTERED = {
    "resized": lambda photo: cv2.resize(photo, (200, 200), interpolation=cv2.INTER_AREA),
    "letterboxed": lambda photo: cv2.copyMakeBorder(
        photo, 40, 40, 0, 0, cv2.BORDER_CONSTANT, value=(114,) * 3
    ),
    "turned": np.rot90,
    "rotated": lambda photo: cv2.warpAffine(photo, cv2.getRotationMatrix2D((160, 120), 12, 1), (320, 240)),
    "grey": lambda photo: cv2.cvtColor(photo, cv2.COLOR_BGR2GRAY),
    "brighter": lambda photo: cv2.convertScaleAbs(photo, alpha=1.2),
    "mirrored crop": lambda photo: cropped(photo)[:, ::-1],
}


def found(root, **options):
    return reviewer.load(root).find_copies(**options)


def kinds(copies):
    return {frozenset((Path(pair.a).stem, Path(pair.b).stem)): pair.kind for pair in copies}


@pytest.mark.parametrize("leaf", [1024, 32])
def test_each_altered_copy_is_paired_with_its_original_alone(tmp_path, monkeypatch, leaf):
    monkeypatch.setattr(candidates, "LEAF", leaf)
    write_split(tmp_path, "train", {f"{n}.jpg": drawn(n) for n in range(12)})
    write_split(
        tmp_path, "val", {f"{how}.jpg": alter(drawn(n)) for n, (how, alter) in enumerate(ALTERED.items())}
    )
    assert kinds(found(tmp_path)) == {frozenset((how, str(n))): "copy" for n, how in enumerate(ALTERED)}


def test_a_frame_with_one_small_object_more_is_a_scene_and_no_copy(tmp_path):
    first = drawn(0, (800, 600))
    second = cv2.circle(first.copy(), (300, 200), 4, (255 - first[200, 300]).tolist(), -1)
    write_split(tmp_path, "val", {"a.jpg": first, "b.jpg": second})
    assert kinds(found(tmp_path)) == {frozenset("ab"): "scene"}


def test_a_fixed_cameras_photos_are_not_paired_but_a_crop_of_one_is(tmp_path):
    fixed_camera(tmp_path / "images", drawn(0), 14, 0, objects=(3, 5), sides=(12, 30))
    cv2.imwrite(
        str(tmp_path / "images" / "crop.jpg"), cropped(cv2.imread(str(tmp_path / "images" / "0003.jpg")))
    )
    copies = found(tmp_path)
    assert kinds(copies) == {frozenset(("0003", "crop")): "copy"}
    assert [note.code for note in copies.notes] == ["fixed-camera"]


def test_many_identical_photos_make_few_pairs_and_all_leak(tmp_path):
    blank = np.zeros((8, 8, 3), np.uint8)
    for split in ("train", "val"):
        write_split(
            tmp_path,
            split,
            {f"{split}{n}.png": blank for n in range(30)} | {f"{split}.png": blank[:1, : len(split)]},
        )
    copies = found(tmp_path)
    assert (len(copies), copies.leaked.sum(), copies.held_out.sum()) == (59, 30, 31)


def test_a_photo_that_two_splits_list_has_leaked(tmp_path):
    write_split(tmp_path, "train", {"a.png": drawn(0), "b.png": drawn(1)})
    (tmp_path / "val.txt").write_text("./images/train/a.png\n")
    (tmp_path / "data.yaml").write_text("train: images/train\nval: val.txt\nnames: [cat]\n")
    (pair,) = found(tmp_path)
    assert (pair.a, pair.split_a, pair.split_b, pair.leak) == (pair.b, "val", "train", True)


def test_a_chain_of_frames_is_one_group_but_only_its_near_end_has_leaked(tmp_path):
    wide = np.hstack([drawn(n) for n in range(3)])
    frames = [wide[:, left : left + 320] for left in (0, 150, 300)]
    write_split(tmp_path, "train", {"a.png": frames[0]})
    write_split(tmp_path, "val", {"b.png": frames[1], "c.png": frames[2]})
    copies = found(tmp_path)
    assert copies.as_dict()["leaked"] == ["b.png"]
    assert len(set(copies.group)) == 1


def test_groups_follow_chains_in_any_order():
    order = np.random.default_rng(0).permutation(500)
    group = groups(501, order[:-1], order[1:])
    assert group.tolist() == [0] * 500 + [500]


def test_the_cache_spares_the_work_until_a_photo_changes(tmp_path, monkeypatch):
    leaky(root := tmp_path / "set")
    first, made, make = list(found(root)), [], fingerprints.fingerprint
    monkeypatch.setattr(fingerprints, "fingerprint", lambda pixels: made.append(1) or make(pixels))
    assert (list(found(root)), made) == (first, [])
    shutil.copyfile(root / "images/val/v5.png", root / "images/train/t5.png")
    assert kinds(found(root))[frozenset(("v5", "t5"))] == "copy"


def test_a_photo_that_could_not_be_read_is_named_and_tried_again(tmp_path, monkeypatch):
    leaky(root := tmp_path / "set")
    decoded = fingerprints.decoded

    def locked(photo, side):
        if photo.path.endswith("t0.png"):
            raise InputError("locked")
        return decoded(photo, side)

    with monkeypatch.context() as patch:
        patch.setattr(fingerprints, "decoded", locked)
        copies = found(root)
    assert (len(copies), copies.unreadable_names, copies.notes[0].left_out.images) == (1, ["t0.png"], 1)
    assert len(found(root)) == 2


def test_no_readable_photo_is_no_crash(tmp_path):
    (tmp_path / "a.jpg").write_bytes(b"not a photo")
    assert found(tmp_path).as_dict()["unreadable"] == ["a.jpg"]


def test_a_cancelled_search_changes_no_later_answer(tmp_path):
    leaky(root := tmp_path / "set")

    def cancel(done, total):
        if done > 65:
            raise Cancelled

    with pytest.raises(Cancelled):
        found(root, progress=cancel)
    assert len(found(root)) == 2


def test_too_many_photos_are_refused(tmp_path, monkeypatch):
    leaky(root := tmp_path / "set")
    monkeypatch.setattr(finder, "MAX_PHOTOS", 13)
    with pytest.raises(InputError, match="13 photos at most, and these are 14"):
        found(root)


def test_the_demo_has_five_leaks_and_one_shows_up_a_planted_mistake():
    copies = found(resource("demo"))
    assert [pair.title for pair in copies] == ["Exact copy", *["Altered copy"] * 3, "Same scene"]
    assert [pair.a for at, pair in enumerate(copies) if copies.disagreement(at).total] == ["board_02.jpg"]


def test_real_leaks_are_found(data):
    folder = data / "pixels" / "leaks-ppe"
    rows = csv.DictReader((folder / "pairs.csv").read_text().splitlines())
    listed, leaked = (
        {Path(row["image"]).name for row in rows if row["train_image"]},
        set(found(folder).as_dict()["leaked"]),
    )
    assert len(leaked & listed) >= 45
    assert len(leaked - listed) <= 1
