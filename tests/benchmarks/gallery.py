"""Scrolling the gallery through more than 100,000 crops of workload M, on a made-up photo."""

import os
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np
from PySide6.QtWidgets import QApplication

import reviewer
from reviewer.gui.gallery.panel import GalleryPanel
from reviewer.gui.state.session import Session
from reviewer.gui.widgets import theme
from tests.benchmarks.harness import WORKLOADS, workload_folder
from tests.gui.driver import wait_until

FRAMES = 200


def link_photos(folder):
    noise = np.random.default_rng(0).integers(0, 256, (120, 160, 3), np.uint8)
    cv2.imwrite(str(folder / f"{1:012d}.jpg"), cv2.resize(noise, (640, 480)))
    for image in range(2, WORKLOADS["M"][0] + 1):
        (folder / f"{image:012d}.jpg").symlink_to(folder / f"{1:012d}.jpg")


def frame_times(grid, step):
    """Milliseconds from each move to its paint, at 60 frames a second, while crops are being decoded."""
    bar, times = grid.verticalScrollBar(), []
    for _ in range(FRAMES):
        start = time.perf_counter()
        bar.setValue((bar.value() + step) % bar.maximum())
        grid.viewport().repaint()
        times.append((time.perf_counter() - start) * 1000)
        wait_until(lambda start=start: time.perf_counter() - start > 1 / 60)
    return np.percentile(times, [50, 95])


def main():
    if not os.environ.get("DISPLAY"):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    app = QApplication.instance() or QApplication([])
    theme.apply("dark")
    folder = workload_folder("M")
    with tempfile.TemporaryDirectory() as photos:
        link_photos(Path(photos))
        session = Session(
            reviewer.load(folder / "labels.json", predictions=folder / "predictions.json", images=photos)
        )
        session.set(conf=0.05)
        panel, start = GalleryPanel(session), time.perf_counter()
        panel.resize(1100, 850)
        panel.show()
        wait_until(lambda: panel.grid.listing is not None)
        took, grid = (time.perf_counter() - start) * 1000, panel.grid
        print(f"\nGallery ({app.platformName()}): {len(grid.listing)} crops listed in {took:.0f} ms")
        for title, step in (("wheel", 40), ("scroll bar", grid.verticalScrollBar().maximum() // FRAMES)):
            median, slow = frame_times(grid, step)
            print(f"  {title:<12}{median:6.1f} ms a frame; {slow:.1f} ms at the 95th percentile")
        panel.close()
        wait_until(lambda: not grid.crops.busy)


if __name__ == "__main__":
    main()
