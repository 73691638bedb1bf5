"""Scrolling the gallery through more than 100,000 crops of workload M, on a made-up photo."""

import os
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np
from PySide6.QtWidgets import QApplication

from reviewer.gui.shell.window import Window
from reviewer.gui.widgets import theme
from tests.benchmarks.harness import WORKLOADS, workload_folder
from tests.gui.driver import Driver, wait_until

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
        driver = Driver(window := Window())
        window.resize(1920, 1080)
        window.show()
        driver.open(folder / "labels.json", folder / "predictions.json", images=photos).set(conf=0.05)
        driver.settle()
        start, panel = time.perf_counter(), window.workspace.show("gallery")
        wait_until(lambda: panel.grid.listing is not None)
        took, grid = (time.perf_counter() - start) * 1000, panel.grid
        print(f"\nGallery ({app.platformName()}): {len(grid.listing)} crops listed in {took:.0f} ms")
        for title, step in (("wheel", 40), ("scroll bar", grid.verticalScrollBar().maximum() // FRAMES)):
            median, slow = frame_times(grid, step)
            print(f"  {title:<12}{median:6.1f} ms a frame; {slow:.1f} ms at the 95th percentile")
        window.close()
        wait_until(driver.idle)


if __name__ == "__main__":
    main()
