"""Running a network over many photos, with decoding, the network and the work on its outputs overlapping.

Each worker thread takes a batch through every step with a buffer of its own. OpenCV and ONNX Runtime
release the GIL, so the steps of different batches overlap, and memory is bounded by the workers.
"""

import threading
from collections.abc import Callable
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Protocol

from reviewer.core import tuning
from reviewer.core.arrays import Pixels
from reviewer.core.errors import InputError
from reviewer.inference.detect.letterbox import Placement
from reviewer.inference.detect.tiles import Tile
from reviewer.inference.jobs.tile_queue import Piece, TileQueue
from reviewer.inference.jobs.work_queue import WorkQueue
from reviewer.inference.runtime.devices import cores
from reviewer.inference.runtime.network import Network, Tensor
from reviewer.inference.runtime.providers import RuntimeFailure

MAX_WORKERS = 16
GPU_BATCH = 16
_USUAL_PIXELS = 640 * 640
_TICK_SECONDS = 0.1

Placed = list[tuple[Piece, Placement]]
"""What lies in each place of a batch."""


class Task(Protocol):
    """What turns a photo into inputs, and their outputs into a result. Any worker may call it."""

    network: Network
    size: tuple[int, int]
    """The input's width and height."""
    floor: float
    """As for `Network.run`."""
    tiled: bool
    """Photos may be huge, so each is measured before it is decoded."""

    def cut(self, image: int, size: tuple[int, int]) -> list[Tile]: ...
    def write(self, photo: Pixels, batch: Tensor, slot: int) -> Placement: ...
    def finish(self, outputs: list[Tensor], part: Placed) -> None: ...
    def failed(self, failure: RuntimeFailure, batch: Tensor) -> InputError: ...


@dataclass(frozen=True)
class Plan:
    workers: int
    batch: int
    in_flight: int
    """How many workers may be in the network at once."""


def network_threads() -> int:
    """Whole runs side by side, one thread each, are quickest; cores beyond the workers help within them."""
    return 1 + max(0, cores() - MAX_WORKERS)


def usual_batch(network: Network, size: tuple[int, int]) -> int:
    """The batch for a network that takes any."""
    kind = network.device.kind
    return 1 if kind in ("cpu", "tensorrt") else max(1, GPU_BATCH // _relative_area(size))


def plan(task: Task, wanted_batch: int | None) -> Plan:
    network, area = task.network, _relative_area(task.size)
    batch = wanted_batch or usual_batch(network, task.size)
    batch = network.fixed_batch or min(batch, _largest_batch(network) or batch)
    # Large inputs and batches get fewer workers, which keeps their buffers within bounds.
    most = max(2, min(MAX_WORKERS, MAX_WORKERS * GPU_BATCH // (area * batch)))
    if network.device.kind == "cpu":
        workers = min(cores() - (_in_background() and cores() > 2), most)
        return Plan(workers, batch, workers)
    # A card takes one run at a time: overlapping runs of one CUDA session can give wrong boxes and no error.
    return Plan(min(cores() + 1, most), batch, 1)


class Pipeline:
    def __init__(self, task: Task, queue: WorkQueue, plan: Plan) -> None:
        self._task, self._plan = task, plan
        self.batch, self._in_flight = plan.batch, plan.in_flight
        """Both fall when a run fails, as it does when the card's memory is full."""
        self._running = 0
        self._gate = threading.Condition()
        self._stop = threading.Event()
        self._tiles = TileQueue(queue, task.cut, task.tiled, self._stop)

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
        task, placed = self._task, Placed()
        buffer = task.network.empty_batch(self.batch, task.size)

        def write(piece: Piece, pixels: Pixels) -> None:
            placed.append((piece, task.write(pixels, buffer, len(placed))))

        for photo, number in self._tiles.work(write):
            if len(placed) >= self.batch or (photo.urgent and number == len(photo.tiles) - 1):
                self._run(buffer, placed)
                placed.clear()
        self._run(buffer, placed)

    def _run(self, buffer: Tensor, placed: Placed) -> None:
        network, start = self._task.network, 0
        while start < len(placed) and not self._stop.is_set():
            size = self.batch
            part = placed[start : start + size]
            # A card plans every convolution again when the shape changes, so it gets full batches.
            padded = network.fixed_batch or network.device.kind != "cpu"
            outputs = self._attempt(buffer[start : start + (size if padded else len(part))])
            if outputs is None:
                continue
            self._task.finish(outputs, part)
            start += len(part)

    def _attempt(self, batch: Tensor) -> list[Tensor] | None:
        """The outputs, or None if the run failed and should be tried again with less at once."""
        network = self._task.network
        with self._gate:
            self._gate.wait_for(lambda: self._running < self._in_flight)
            self._running += 1
            allowed = self._in_flight
        try:
            return network.run(batch, self._task.floor)
        except RuntimeFailure as failure:
            with self._gate:
                if len(batch) > 1 and not network.fixed_batch:
                    self.batch = min(self.batch, len(batch) // 2)
                elif allowed > 1:
                    self._in_flight = 1
                else:
                    raise self._task.failed(failure, batch) from failure
            return None
        finally:
            with self._gate:
                self._running -= 1
                self._gate.notify_all()


def _relative_area(size: tuple[int, int]) -> int:
    """How many inputs of the usual size one of this size is worth."""
    return max(1, size[0] * size[1] // _USUAL_PIXELS)


def _largest_batch(network: Network) -> int | None:
    """A dynamic export with NMS inside leaves out the images past the batch that it was exported with."""
    exported = network.metadata.get("batch")
    return (exported if isinstance(exported, int) and exported > 0 else 1) if network.has_nms else None


def _in_background() -> bool:
    """Off the main thread there is a window to leave room for."""
    return threading.current_thread() is not threading.main_thread()
