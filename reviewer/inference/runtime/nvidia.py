"""Which NVIDIA cards this machine has, asked of the driver itself."""

import ctypes
import sys
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

_CAPABILITY_MAJOR, _CAPABILITY_MINOR = 75, 76  # CUdevice_attribute in cuda.h


@dataclass(frozen=True)
class Card:
    name: str
    capability: tuple[int, int]


@dataclass(frozen=True)
class Nvidia:
    present: bool = False
    """There is a card, whether or not the driver offers it."""
    cuda: tuple[int, int] | None = None
    """The newest CUDA that the driver supports; None without a driver."""
    cards: tuple[Card, ...] = ()


@cache
def survey() -> Nvidia:
    try:
        driver = ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return Nvidia(_on_the_bus())
    version, count = ctypes.c_int(), ctypes.c_int()
    driver.cuDriverGetVersion(ctypes.byref(version))
    if driver.cuInit(0) == 0:
        driver.cuDeviceGetCount(ctypes.byref(count))
    cards = tuple(_card(driver, number) for number in range(count.value))
    return Nvidia(bool(cards) or _on_the_bus(), (version.value // 1000, version.value % 1000 // 10), cards)


def _card(driver: ctypes.CDLL, number: int) -> Card:
    device, major, minor = ctypes.c_int(), ctypes.c_int(), ctypes.c_int()
    name = ctypes.create_string_buffer(256)
    driver.cuDeviceGet(ctypes.byref(device), number)
    driver.cuDeviceGetName(name, len(name), device)
    driver.cuDeviceGetAttribute(ctypes.byref(major), _CAPABILITY_MAJOR, device)
    driver.cuDeviceGetAttribute(ctypes.byref(minor), _CAPABILITY_MINOR, device)
    return Card(name.value.decode(errors="replace"), (major.value, minor.value))


def _on_the_bus() -> bool:
    """Whether Linux lists a display controller (class 03) made by NVIDIA (vendor 10de)."""
    with suppress(OSError):
        for device in Path("/sys/bus/pci/devices").iterdir():
            vendor, kind = ((device / name).read_text() for name in ("vendor", "class"))
            if vendor.startswith("0x10de") and kind.startswith("0x03"):
                return True
    return False
