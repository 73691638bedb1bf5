"""A model's file, opened only once something needs its network."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from reviewer.core import cache
from reviewer.core.arrays import Pixels
from reviewer.inference.detect import results
from reviewer.inference.modelfile import identify
from reviewer.inference.profile import Profile
from reviewer.inference.settings import ModelSettings

if TYPE_CHECKING:
    from reviewer.inference.detect.detector import Detector
    from reviewer.inference.runtime.devices import Device
    from reviewer.inference.runtime.network import Network


class Model:
    """Opens the network once, for any settings on one device. For one thread at a time."""

    def __init__(self, path: Path, threads: int | None = None) -> None:
        self.file, self._threads = identify(path), threads
        self._networks: dict[str, Network] = {}
        self._detectors: dict[tuple[object, ...], Detector] = {}

    def profile(self, settings: ModelSettings, photo: Callable[[], Pixels]) -> Profile:
        """What the model is: from the cache, or else by trying it on a photo."""
        path = results.entry("model", self.file.digest, self.file.trained_size, settings.how_to_read())
        return cache.kept(path, Profile, lambda: self.detector(settings, photo).profile)

    def detector(self, settings: ModelSettings, photo: Callable[[], Pixels]) -> "Detector":
        """On the wanted device. Only "auto" may end up on the CPU instead, with a note."""
        from reviewer.inference.runtime import devices
        from reviewer.inference.runtime.network import DeviceFailure

        if known := self._detectors.get((settings.device, settings.how_to_read())):
            return known
        network = self._networks.get(settings.device)
        device = network.device if network else devices.choose(settings.device)
        try:
            return self._try(network or self._open(device), settings, photo())
        except DeviceFailure as failure:
            if device.kind == "cpu" or not settings.device.startswith("auto"):
                raise
            return self._try(self._open(devices.cpu_instead(str(failure))), settings, photo())

    def _open(self, device: "Device") -> "Network":
        from reviewer.inference.jobs.pipeline import network_threads
        from reviewer.inference.runtime.network import Network

        return Network(self.file, device, self._threads or network_threads())

    def _try(self, network: "Network", settings: ModelSettings, photo: Pixels) -> "Detector":
        from reviewer.inference.detect.detector import Detector

        self._networks = {settings.device: network}
        detector = Detector(network, settings, photo)
        for same in (settings, replace(settings, layout=detector.profile.layout)):
            self._detectors[same.device, same.how_to_read()] = detector
        return detector
