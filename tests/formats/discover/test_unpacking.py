import zipfile

import cv2
import numpy as np
import pytest

from reviewer.core.errors import AmbiguousInput, Cancelled, InputError
from reviewer.formats.discover import unpacking
from reviewer.formats.discover.unpacking import describe_video, extract_frames, unpack_zip


def write_zip(path, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def write_video(path, frames=25):
    """Ten frames a second, each ten levels brighter than the last."""
    plain = path.with_name("plain.avi")
    writer = cv2.VideoWriter(str(plain), cv2.VideoWriter.fourcc(*"MJPG"), 10, (64, 48))
    for frame in range(frames):
        writer.write(np.full((48, 64, 3), frame * 10, np.uint8))
    writer.release()
    return plain.rename(path)


def files_in(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def test_a_zip_is_unpacked_inside_its_folder_whatever_its_names(tmp_path):
    names = ["图像/a.txt", "labels\\b.txt", "../up.txt", "/top.txt", "__MACOSX/._a"]
    unpack_zip(write_zip(tmp_path / "a.zip", dict.fromkeys(names, "0")), tmp_path / "in" / "a")
    inside = ["labels/b.txt", "top.txt", "up.txt", "图像/a.txt"]
    assert files_in(tmp_path) == ["a.zip", *(f"in/a/{name}" for name in inside)]


def test_names_that_are_not_utf8_need_their_encoding(tmp_path):
    path = write_zip(tmp_path / "a.zip", {"NAME.txt": "0"})
    path.write_bytes(path.read_bytes().replace(b"NAME", "标签".encode("gbk")))
    with pytest.raises(AmbiguousInput, match="not utf-8"):
        unpack_zip(path, tmp_path / "a")
    unpack_zip(path, tmp_path / "a", "gbk")
    assert files_in(tmp_path / "a") == ["标签.txt"]


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda content: content[:60], "truncated"),
        (lambda content: content.replace(b"second", b"SECOND"), "truncated"),
        (
            lambda content: content.replace(b"\x14\x00\x00\x00\x00\x00", b"\x14\x00\x01\x00\x00\x00"),
            "password",
        ),
    ],
)
def test_a_bad_zip_is_named_and_leaves_nothing(tmp_path, spoil, reason):
    path = write_zip(tmp_path / "a.zip", {"a": "first", "b": "second"}, zipfile.ZIP_STORED)
    path.write_bytes(spoil(path.read_bytes()))
    with pytest.raises(InputError, match=reason):
        unpack_zip(path, tmp_path / "a")
    assert list(tmp_path.iterdir()) == [path]


def test_a_zip_past_the_limits_or_onto_a_full_folder_is_refused(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="1,000 times"):
        unpack_zip(write_zip(tmp_path / "a.zip", {"a": bytes(10**6)}, zipfile.ZIP_BZIP2), tmp_path / "a")
    path = write_zip(tmp_path / "a.zip", {"a": "new", "b": ""})
    with pytest.raises(InputError, match="already exists"):
        unpack_zip(path, tmp_path)
    monkeypatch.setattr(unpacking, "MAX_ENTRIES", 1)
    with pytest.raises(InputError, match="1 files"):
        unpack_zip(path, tmp_path / "a")
    assert list(tmp_path.iterdir()) == [path]


def test_frames_are_numbered_from_one(tmp_path):
    path = write_video(tmp_path / "车间.avi")
    assert describe_video(path) == (25, 10)
    extract_frames(path, tmp_path / "out", 10)
    assert files_in(tmp_path / "out") == [f"images/车间_{n}.jpg" for n in (1, 11, 21)]
    last = np.fromfile(tmp_path / "out" / "images" / "车间_21.jpg", np.uint8)
    assert cv2.imdecode(last, cv2.IMREAD_COLOR).mean() == pytest.approx(200, abs=4)


def test_a_cancelled_or_damaged_video_leaves_nothing(tmp_path):
    def cancel(done, total):
        if done == 5:
            raise Cancelled

    with pytest.raises(Cancelled):
        extract_frames(path := write_video(tmp_path / "a.avi"), tmp_path / "out", 1, cancel)
    path.write_bytes(b"not a video")
    with pytest.raises(InputError, match="kind of video"):
        extract_frames(path, tmp_path / "out", 1)
    assert list(tmp_path.iterdir()) == [path]
