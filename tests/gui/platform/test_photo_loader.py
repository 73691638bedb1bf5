import cv2
import numpy as np
from PySide6.QtCore import QObject, QPointF

from reviewer.gui.platform.photo_loader import PhotoCache, Request
from tests.gui.driver import wait_until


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


def test_a_huge_photo_is_sharp_where_it_is_zoomed_and_dragged_to(app, tiny, monkeypatch):
    for module in ("core.photos", "gui.platform.photo_loader"):
        monkeypatch.setattr(f"reviewer.{module}.HUGE", 100_000)
    pixels = np.zeros((2000, 4000, 3), np.uint8)
    pixels[1700, 3700] = pixels[100, 2000] = 255
    (tiny.root / "images" / "a.png").write_bytes(cv2.imencode(".png", pixels)[1])
    app.open(tiny.root)
    canvas = app.canvas
    canvas.display.boxes = False
    canvas.viewport.zoom_to(np.array([[3700.0, 1700, 1, 1]]))
    for x, y in ((3700.5, 1700.5), (2000.5, 100.5)):
        canvas.viewport.pan(QPointF(canvas.rect().center() - app.point(x, y)))
        wait_until(lambda x=x, y=y: canvas.grab().toImage().pixelColor(app.point(x, y)).red() == 255)
        assert canvas.detail.picture.width() < 2000
