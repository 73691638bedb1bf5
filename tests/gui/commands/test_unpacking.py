import shutil

import pytest

import reviewer
from reviewer.core.errors import InputError
from reviewer.gui.commands.loading import take_dropped
from tests.formats.discover.test_unpacking import write_video


def test_a_dropped_zip_opens_from_the_chosen_folder(app, user, tiny, tmp_path):
    path = tmp_path / shutil.make_archive(tmp_path / "set", "zip", tiny.root.parent, tiny.root.name)
    with pytest.raises(InputError, match="Drop it on the window"):
        reviewer.load(path)
    take_dropped(app.window.context, [path])
    assert (app.window.context.loading.busy, user.told) == (False, [])
    user.path = tmp_path / "here"
    take_dropped(app.window.context, [path])
    app.settle()
    review = app.session.review
    assert review.dataset.root.is_relative_to(user.path / "set")
    assert (len(review.labels), review.classes) == (6, ("cat", "安全帽"))


def test_a_dropped_video_offers_its_frames(app, user, tmp_path):
    user.path, user.answer = tmp_path / "here", 1
    take_dropped(app.window.context, [write_video(tmp_path / "gate.avi")])
    app.settle()
    assert set(app.session.review.images.names) == {f"gate_{n}.jpg" for n in range(1, 26, 2)}
