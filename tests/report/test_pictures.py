from collections import Counter

import cv2
import numpy as np
import pytest
from PIL import Image

from reviewer.analysis.causes import Cause, causes
from reviewer.core import palette
from reviewer.core.errors import Cancelled, InputError
from reviewer.core.progress import silent
from reviewer.core.tables import Images
from reviewer.report.content import Content
from reviewer.report.destination import Names
from reviewer.report.pictures import fonts
from reviewer.report.pictures.crops import Outline, Spot, thumbnails
from reviewer.report.pictures.drawing import draw
from reviewer.report.pictures.folders import write_annotated, write_crops


def test_crops_are_filed_by_class_and_cause_inside_the_folder(review, out):
    write_crops(Content(review), out / "crops")
    files = [path.relative_to(out).parts for path in out.rglob("*") if path.is_file()]
    assert {(parts[0], len(parts)) for parts in files} == {("crops", 4)}
    assert {"安全帽", "=1+1", "_._x"} < {parts[1] for parts in files}
    found = causes(review.scores())
    assert Counter(parts[2] for parts in files) == {cause.title: found.count(cause) for cause in Cause}


def test_annotated_photos_follow_the_filter_and_show_each_status(review, out):
    counts = review.scores().per_image(3)
    write_annotated(Content(review, cls=3), out)
    assert {path.stem for path in out.iterdir()} == {
        review.images.names[row][:-4] for row in np.flatnonzero(counts.any(axis=0))
    }
    for path in out.iterdir():
        pixels = np.asarray(Image.open(path), int)
        colours = [list(bytes.fromhex(colour[1:])) for colour in (palette.TP, palette.FP, palette.FN)]
        drawn = [(np.abs(pixels - colour).max(axis=2) < 20).sum() > 100 for colour in colours]
        assert drawn == (counts[:, review.images.index[f"{path.stem}.png"]] > 0).tolist()


@pytest.mark.parametrize("size", [(2400, 1600), (1200, 800), None])
def test_a_crop_s_outline_lies_on_its_object(tmp_path, size):
    """Also where the labels were made on a smaller copy, or in fractions of an unknown size."""
    photo = np.zeros((1600, 2400, 3), np.uint8)
    photo[1100:1500, 1800:2340] = 255
    (tmp_path / "a.jpg").write_bytes(cv2.imencode(".jpg", photo)[1])
    images = Images.build(["a.jpg"], [tmp_path / "a.jpg"], size or np.nan, nominal=size is None)
    box = np.array([1800, 1100, 540, 400]) * np.tile(np.divide(size or 1000, (2400, 1600)), 2)
    (crop,) = thumbnails(images, [Spot(0, (Outline(tuple(box), "fp"),))], 100, 50_000, silent)
    bright = cv2.imdecode(np.frombuffer(crop.jpeg, np.uint8), cv2.IMREAD_GRAYSCALE) > 127
    assert crop.outlines[0].box == pytest.approx(cv2.boundingRect(bright.astype(np.uint8)), abs=1.5)


@pytest.mark.parametrize("box", [(-50, -50, 500, 500), (30, 30, 0, 0), (900, 900, 5, 5), (-20, 2, 5, 5)])
@pytest.mark.parametrize("side", [1, 64])
def test_any_box_can_be_drawn_on_any_photo(box, side):
    photo = np.zeros((side, side, 3), np.uint8)
    assert draw(photo, [Outline(box, "fp")], ["a long caption, wider than the photo"]).any()
    assert not photo.any()


def test_chinese_captions_have_their_own_letters():
    if not fonts.can_draw("安全帽"):
        pytest.skip("no font with Chinese letters is installed")
    assert len({fonts.caption(letter, 20).tobytes() for letter in "安全帽?"}) == 4


def test_without_a_font_a_class_is_captioned_by_number_and_the_user_is_told(review, out, monkeypatch):
    monkeypatch.setattr(fonts, "WIDE_FONTS", ())
    (note,) = write_annotated(Content(review), out)
    assert "#3 安全帽" in note.text


def test_unreadable_photos_are_counted(review, awkward, out):
    (awkward / "images" / "plain3.png").write_bytes(b"damaged")
    notes = write_annotated(Content(review), out)
    assert "photos-unread" in [note.code for note in notes]
    assert len(list(out.iterdir())) == len(review.images) - 1


def test_cancelling_leaves_nothing_and_a_full_folder_is_refused(review, awkward, out):
    def cancel(done, total):
        if done > 5:
            raise Cancelled

    with pytest.raises(Cancelled):
        write_crops(Content(review), out / "crops", cancel)
    assert not list(out.iterdir())
    with pytest.raises(InputError, match="or an empty"):
        write_annotated(Content(review), awkward / "images")


def test_names_are_distinct_and_safe_on_any_system():
    names = list(map(Names(), ["a", "A", "a (2)", "..", "", "CON", "a/b", "a\\b", "帽" * 200, "帽" * 201]))
    assert len({name.casefold() for name in names}) == len(names)
    assert all(name.strip(". ") == name != "CON" and not set(name) & set("/\\") for name in names)
    assert all(0 < len(name.encode()) <= 120 for name in names)
