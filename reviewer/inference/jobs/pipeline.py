"""Running a detector over many photos, with decoding, the network and NMS overlapping.

Each worker thread takes a batch through every step with a buffer of its own. OpenCV and ONNX Runtime
release the GIL, so the steps of different batches overlap, and memory is bounded by the workers.
"""

import threading
from collections.abc import Callable
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import dataclass

from reviewer.core import tuning
from reviewer.core.arrays import Pixels
from reviewer.inference.detect import candidates, masks
from reviewer.inference.detect.candidates import PhotoCandidates
from reviewer.inference.detect.detector import Detector
from reviewer.inference.detect.letterbox import Placement
from reviewer.inference.detect.selection import Selection
from reviewer.inference.jobs.tile_queue import Piece, TileQueue
from reviewer.inference.jobs.work_queue import WorkQueue
from reviewer.inference.layouts.base import Floor
from reviewer.inference.runtime.devices import cores
from reviewer.inference.runtime.network import Network, Tensor
from reviewer.inference.runtime.providers import RuntimeFailure

MAX_WORKERS = 16
GPU_BATCH = 16
_USUAL_PIXELS = 640 * 640
_TICK_SECONDS = 0.1


@dataclass(frozen=True)
class Plan:
    workers: int
    batch: int
    in_flight: int
    """How many workers may be in the network at once."""


def network_threads() -> int:
    """Whole runs side by side, one thread each, are quickest; cores beyond the workers help within them."""
    return 1 + max(0, cores() - MAX_WORKERS)


def usual_batch(detector: Detector) -> int:
    """The batch for a network that takes any."""
    kind = detector.network.device.kind
    return 1 if kind in ("cpu", "tensorrt") else max(1, GPU_BATCH // _relative_area(detector))


def plan(detector: Detector, wanted_batch: int | None) -> Plan:
    network, area = detector.network, _relative_area(detector)
    batch = wanted_batch or usual_batch(detector)
    batch = network.fixed_batch or min(batch, _largest_batch(network) or batch)
    # Large inputs and batches get fewer workers, which keeps their buffers within bounds.
    most = max(2, min(MAX_WORKERS, MAX_WORKERS * GPU_BATCH // (area * batch)))
    if network.device.kind == "cpu":
        workers = min(cores() - (_in_background() and cores() > 2), most)
        return Plan(workers, batch, workers)
    # A card takes one run at a time: overlapping runs of one CUDA session can give wrong boxes and no error.
    return Plan(min(cores() + 1, most), batch, 1)


class Pipeline:
    def __init__(
        self, detector: Detector, selection: Selection, queue: WorkQueue, plan: Plan, tile: int | None
    ) -> None:
        self._detector, self._selection, self._queue, self._plan = detector, selection, queue, plan
        self.batch, self._in_flight = plan.batch, plan.in_flight
        """Both fall when a run fails, as it does when the card's memory is full."""
        self._running = 0
        self._gate = threading.Condition()
        self._stop = threading.Event()
        self._tiles = TileQueue(queue, detector.profile.feed.size, tile, self._stop)

    def run(self, tick: Callable[[], None]) -> None:
        """Work until the queue is empty, calling `tick` on this thread. What `tick` raises ends it."""
        with ThreadPoolExecutor(self._plan.workers, "inference") as pool:
            try:
                working = {pool.submit(self._work, _in_background()) for _ in range(self._plan.workers)}
                while working:
                    ended, working = wait(working, _TICK_SECONDS, FIRST_EXCEPTION)
                    for worker in ended:
                        worker.result()
                    tick()
            finally:
                self._stop.set()

    def _work(self, in_background: bool) -> None:
        if in_background:
            tuning.lower_thread_priority()
        detector, placed = self._detector, list[tuple[Piece, Placement]]()
        buffer = detector.network.empty_batch(self.batch, detector.profile.feed.size)

        def write(piece: Piece, pixels: Pixels) -> None:
            placed.append((piece, detector.write(pixels, buffer, len(placed))))

        for photo, number in self._tiles.work(write):
            if len(placed) >= self.batch or (photo.urgent and number == len(photo.tiles) - 1):
                self._run(buffer, placed)
                placed.clear()
        self._run(buffer, placed)

    def _run(self, buffer: Tensor, placed: list[tuple[Piece, Placement]]) -> None:
        network, start = self._detector.network, 0
        while start < len(placed) and not self._stop.is_set():
            size = self.batch
            part = placed[start : start + size]
            # A card plans every convolution again when the shape changes, so it gets full batches.
            padded = network.fixed_batch or network.device.kind != "cpu"
            outputs = self._attempt(buffer[start : start + (size if padded else len(part))])
            if outputs is None:
                continue
            self._finish(outputs, part)
            start += len(part)

    def _finish(self, outputs: list[Tensor], part: list[tuple[Piece, Placement]]) -> None:
        detector, selection, finished = self._detector, self._selection, {}
        found, image = detector.candidates(outputs, len(part), Floor(selection.floor))
        rows = candidates.as_records(found, selection.extras, detector.profile.feed.size)
        for slot, own in enumerate(candidates.ranked(rows, image, len(part), selection.depth)):
            piece, one = part[slot][0], PhotoCandidates(part[slot][1], own)
            if selection.extras.shape == "mask":
                one = one._replace(prototypes=masks.packed(detector.prototypes(outputs)[slot])[None])
            if whole := self._tiles.gather(piece, one, selection):
                finished[piece.photo.image] = whole
        if finished:
            self._queue.put(finished, selection)

    def _attempt(self, batch: Tensor) -> list[Tensor] | None:
        """The outputs, or None if the run failed and should be tried again with less at once."""
        network = self._detector.network
        with self._gate:
            self._gate.wait_for(lambda: self._running < self._in_flight)
            self._running += 1
            allowed = self._in_flight
        try:
            return network.run(batch, self._selection.floor)
        except RuntimeFailure as failure:
            with self._gate:
                if len(batch) > 1 and not network.fixed_batch:
                    self.batch = min(self.batch, len(batch) // 2)
                elif allowed > 1:
                    self._in_flight = 1
                else:
                    raise self._detector.failed(failure, batch) from failure
            return None
        finally:
            with self._gate:
                self._running -= 1
                self._gate.notify_all()


def _relative_area(detector: Detector) -> int:
    """How many inputs of the usual size the detector's is worth."""
    width, height = detector.profile.feed.size
    return max(1, width * height // _USUAL_PIXELS)


def _largest_batch(network: Network) -> int | None:
    """A dynamic export with NMS inside leaves out the images past the batch that it was exported with."""
    exported = network.metadata.get("batch")
    return (exported if isinstance(exported, int) and exported > 0 else 1) if network.has_nms else None


def _in_background() -> bool:
    """Off the main thread there is a window to leave room for."""
    return threading.current_thread() is not threading.main_thread()
