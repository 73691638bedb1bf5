"""Damaged files end in a result or a clear error. Set MUTATIONS for a longer run."""

import os
import random
import re
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest

from reviewer.core.errors import InputError
from reviewer.formats.rewriting import class_lists, rewritten
from tests.formats import samples as s
from tests.formats.predictions.test_predictions import text_files

ROUNDS = int(os.environ.get("MUTATIONS", "60"))
TOKENS = [
    *b"null true -1 0 1e308 1e999 -1e300 nan 99999999999999999999999 0.5".split(),
    *b'[] {} "" "x" [[]] < > & " , ; : *a'.split(),
    *(
        b"\0",
        b"\xff",
        b"\n",
        b"\r",
        b"",
        b" ",
        b"../",
        "²".encode(),
        "\u2028".encode(),
        b'"\\ud800"',
        b'"\\u0000"',
    ),
]


def mutated(content, rng):
    for _ in range(rng.randint(1, 3)):
        words = [found.span() for found in re.finditer(rb'"[^"]*"|[\w.]+|\[[^\[\]]*\]|.', content, re.S)] or [
            (0, 0)
        ]
        start, end = rng.choice(
            [span for span in words if span[1] - span[0] > 1 or rng.random() < 0.2] or words
        )
        other = content[slice(*rng.choice(words))]
        content = (
            content[:start] + rng.choice([*TOKENS, other, other]) + content[end:] * (rng.random() > 0.03)
        )
    return content


def mutations(folder, seed):
    rng = random.Random(seed)
    originals = {path: path.read_bytes() for path in sorted(folder.rglob("*.*")) if path.suffix != ".jpg"}
    for _ in range(ROUNDS):
        path = rng.choice(list(originals))
        path.write_bytes(mutated(originals[path], rng))
        yield
        path.write_bytes(originals[path])


def assert_sound(boxes):
    assert np.isfinite(boxes.xywh).all()
    assert (boxes.xywh[:, 2:] >= 0).all()
    assert all(0 <= cls < len(boxes.classes) for cls in boxes.cls)
    assert all(0 <= image < len(boxes.images) for image in boxes.image)


@pytest.mark.parametrize("sample", s.EVERY)
def test_damaged_labels_load_and_rewrite_or_are_refused(tmp_path, sample):
    for _ in mutations(s.write(tmp_path, sample()), sample.__name__):
        with suppress(InputError):
            dataset = s.load(tmp_path)
            assert_sound(dataset.labels)
            classes = (*dataset.labels.classes, "new")
            for label in map(dataset.labels.record, range(len(dataset.labels))):
                after = replace(label, box=(1, 2, 3, 4), cls=len(classes) - 1)
                path = dataset.label_file(label.image)
                assert rewritten(dataset, path.read_bytes(), [(label, after), (None, after)], classes)
            class_lists(dataset, ["new"])


PREDICTIONS = {
    "results": lambda: {"p.json": s.results(lambda stem: s.STEMS.index(stem) + 1)},
    "ultralytics": lambda: {"predictions.json": s.results(file_name="a.jpg")},
    "text": lambda: text_files(lambda p, *row: f"{s.yolo_row(*row)} {p}"),
    "named": lambda: text_files(lambda p, c, *box: f"{s.CLASSES[c]} {p} " + " ".join(map(str, box))),
    "devkit": lambda: {"comp4_det_test_cat.txt": "a 0.5 10 20 50 50\nb 0.4 60 60 84 70\n"},
} | {sample.__name__: sample for sample in s.EVERY}


@pytest.mark.parametrize("name", PREDICTIONS)
def test_damaged_predictions_load_or_are_refused(tmp_path, name):
    dataset = s.write(tmp_path / "set", s.coco())
    for _ in mutations(s.write(tmp_path / "run", PREDICTIONS[name]()), name):
        with suppress(InputError):
            predictions = s.run(dataset, tmp_path / "run").predictions
            assert_sound(predictions)
            assert np.isfinite(predictions.score).all()
