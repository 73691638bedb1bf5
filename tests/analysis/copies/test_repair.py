import numpy as np
import pytest
import yaml

import reviewer
from reviewer.analysis.copies.repair import repair
from reviewer.cli import main
from reviewer.core.errors import InputError
from tests.analysis.copies.scenes import drawn, leaky, write_split


def snapshot(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


def test_groups_stay_whole_and_sizes_and_classes_balanced(tmp_path):
    rng, dot = np.random.default_rng(0), np.zeros((2, 2, 3), np.uint8)
    for split, count in ("train", 240), ("val", 60):
        rows = {f"{split}{n}": f"{int(rng.random() < 0.15)} 0.5 0.5 0.2 0.2\n" for n in range(count)}
        write_split(tmp_path, split, {f"{stem}.png": dot for stem in rows}, rows)
    dataset = reviewer.load(tmp_path, split=["train", "val"]).dataset
    group = np.where(rng.random(300) < 0.5, rng.integers(300, 330, 300), np.arange(300))
    repaired = repair(dataset, group)
    train, val = repaired.after
    assert (train ^ val).all()
    assert not set(group[train]) & set(group[val])
    assert abs(val.sum() - 60) <= 2
    counts = repaired.class_counts(repaired.after)
    assert counts[1] / counts.sum(axis=0) == pytest.approx([0.2, 0.2], abs=0.03)
    assert repaired.moved <= 2 * (repaired.before[1] & (group >= 300)).sum() + 4


def test_the_written_split_has_no_leak_and_the_dataset_is_untouched(tmp_path):
    leaky(root := tmp_path / "数据 set")
    before, target = snapshot(root), tmp_path / "new"
    repaired = reviewer.load(root).find_copies().repaired()
    repaired.write(target)
    config = yaml.safe_load((target / "data.yaml").read_bytes())
    assert config == {
        "path": target.as_posix(),
        "train": "train.txt",
        "val": "val.txt",
        "names": {0: "cat", 1: "no"},
    }
    again = reviewer.load(target).find_copies()
    assert (len(again), again.leaked.sum(), again.held_out.sum(), len(again.dataset.labels)) == (2, 0, 6, 15)
    for taken in (target, root):
        with pytest.raises(InputError, match="already exists"):
            repaired.write(taken)
    assert snapshot(root) == before


def test_a_validation_split_that_repeats_training_gets_a_fifth(tmp_path):
    write_split(tmp_path, "train", {f"{n}.png": drawn(n) for n in range(10)})
    (tmp_path / "data.yaml").write_text("train: images/train\nval: images/train\nnames: [cat]\n")
    repaired = reviewer.load(tmp_path).find_copies().repaired()
    assert dict(zip(repaired.splits, repaired.after.sum(axis=1), strict=True)) == {"train": 8, "val": 2}


def test_a_pose_dataset_keeps_its_settings(tmp_path):
    root, row = tmp_path / "set", "0 0.5 0.5 0.2 0.2 0.5 0.5 0.45 0.45\n"
    for n, split in enumerate(("train", "val")):
        write_split(root, split, {f"{split}.png": drawn(n)}, {split: row})
    settings = {"kpt_shape": [2, 2], "flip_idx": [1, 0], "kpt_names": {0: ["left eye", "no"]}}
    with (root / "data.yaml").open("a") as stream:
        stream.write(yaml.safe_dump(settings | {"download": "echo"}))
    reviewer.load(root).find_copies().repaired().write(tmp_path / "new")
    config = yaml.safe_load((tmp_path / "new" / "data.yaml").read_bytes())
    assert {key: config.get(key) for key in (*settings, "download")} == settings | {"download": None}


def test_labels_that_ultralytics_would_not_find_get_lists_but_no_yaml(tmp_path):
    leaky(root := tmp_path / "set")
    assert (
        main(
            [
                "convert",
                str(root),
                "--all-splits",
                "--to",
                "coco",
                "--copy-photos",
                "-o",
                str(tmp_path / "coco"),
            ]
        )
        == 0
    )
    notes = reviewer.load(tmp_path / "coco").find_copies().repaired().write(tmp_path / "new")
    assert sorted(path.name for path in (tmp_path / "new").iterdir()) == ["train.txt", "val.txt"]
    assert notes[0].code == "no-yaml"


def test_one_scene_cannot_fill_two_splits(tmp_path):
    for split in ("train", "val"):
        write_split(tmp_path, split, {f"{split}.png": drawn(0)})
    with pytest.raises(InputError, match="too few separate scenes"):
        reviewer.load(tmp_path).find_copies().repaired()
