import cv2
import numpy as np
from PySide6.QtCore import QObject

from reviewer.gui.platform.photo_loader import PhotoCache, Request


def test_a_full_cache_drops_the_least_lately_wanted_but_never_a_wanted_photo(qtbot, tmp_path):
    a, b, c = requests = [Request(str(tmp_path / f"{name}.png"), False, None, None) for name in "abc"]
    for request in requests:
        cv2.imwrite(request.path, np.zeros((10, 10, 3), np.uint8))
    owner = QObject()
    cache = PhotoCache(owner)

    def kept_after(*wanted):
        cache.want(wanted)
        qtbot.waitUntil(lambda: not cache.busy)
        return [request for request in requests if cache.get(request)]

    cache.most_bytes = 2 * 10 * 10 * 4
    assert [kept_after(one) for one in (a, b, a, c)] == [[a], [a, b], [a, b], [a, c]]
    assert kept_after(a, b, c) == [a, b, c]
