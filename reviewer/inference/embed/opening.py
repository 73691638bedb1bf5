"""Opening a network for its features."""

from contextlib import suppress

from reviewer.inference.jobs.pipeline import network_threads
from reviewer.inference.modelfile import ModelFile
from reviewer.inference.runtime import devices
from reviewer.inference.runtime.network import DeviceFailure, Network, Tensor
from reviewer.inference.runtime.providers import RuntimeFailure


def tried(
    file: ModelFile, device: str, size: tuple[int, int], graph: bytes | None = None
) -> tuple[Network, list[Tensor]]:
    """A network, and its outputs for a blank input: of its own size, if it has one. "auto" may be the CPU."""

    def on(where: devices.Device) -> tuple[Network, list[Tensor]]:
        network = Network(file, where, network_threads(), graph)
        batch = network.empty_batch(1, (network.fixed_width or size[0], network.fixed_height or size[1]))
        try:
            return network, network.run(batch)
        except RuntimeFailure as failure:
            raise network.failed(failure, batch) from failure

    chosen = devices.choose(device)
    if chosen.kind == "cpu" or not device.startswith("auto"):
        return on(chosen)
    with suppress(DeviceFailure):
        return on(chosen)
    return on(devices.choose("cpu"))
