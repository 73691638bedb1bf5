"""Which systems and Pythons the pins have wheels for. Any Python from 3.6 can run this."""

import os
import platform
import re
import subprocess
import sys
import sysconfig
from contextlib import suppress
from subprocess import DEVNULL

OLDEST_PYTHON, NEWEST_PYTHON = 11, 14
"""Minor versions of Python 3."""
OLDER_PINS = {
    "onnxruntime": "1.23.2",
    "opencv-python-headless": "4.11.0.86",
    "PySide6_Essentials": "6.8.0.2",
    "shiboken6": "6.8.0.2",
}
NEWEST_PYTHON_FOR_OLDER_PINS = 13
NEVER = (99,)
SYSTEMS = {
    ("Darwin", "arm64"): ((13,), (15,)),
    ("Darwin", "x86_64"): ((13,), NEVER),
    ("Linux", "aarch64"): ((2, 34), (2, 39)),
    ("Linux", "x86_64"): ((2, 28), (2, 34)),
}
"""The first macOS or glibc that the older pins have wheels for, and the first that the usual ones have."""


class Unsupported(Exception):
    """There are no wheels for this system or Python; the message says what to install."""


def release() -> "tuple[int, ...]":
    """The version of macOS or glibc. `platform.mac_ver` says 10.16 in a Python built for an old macOS."""
    version = ""
    if platform.system() == "Darwin":
        version = subprocess.check_output(["/usr/bin/sw_vers", "-productVersion"]).decode()
    else:
        with suppress(OSError, ValueError):  # another C library
            version = os.confstr("CS_GNU_LIBC_VERSION") or ""
    return tuple(map(int, re.findall(r"\d+", version)))


def needs_older_pins() -> bool:
    system, machine = platform.system(), platform.machine()
    if system == "Windows":
        return False
    if (system, machine) not in SYSTEMS:
        raise Unsupported(f"Qt and ONNX Runtime have no packages for {system} on {machine}.")
    (oldest, usual), found = SYSTEMS[system, machine], release()
    if found < oldest:
        needed = f"{'macOS' if system == 'Darwin' else 'a Linux with glibc'} {'.'.join(map(str, oldest))}"
        raise Unsupported(f"reviewer needs {needed} or later. Upgrade the system, or use another machine.")
    return found < usual


def system_pins(pins: str) -> str:
    for name, version in OLDER_PINS.items() if needs_older_pins() else ():
        pins = re.sub(rf"^{name}==\S+", f"{name}=={version}", pins, flags=re.MULTILINE)
    return pins


def suits(newest: int) -> bool:
    """Whether the running Python has wheels."""
    usual = sys.implementation.name == "cpython" and not sysconfig.get_config_var("Py_GIL_DISABLED")
    return usual and sys.maxsize > 2**32 and (3, OLDEST_PYTHON) <= sys.version_info[:2] <= (3, newest)


def other_python() -> "list[str] | None":
    """None if the running Python suits; else the command of an installed one that does."""
    newest = NEWEST_PYTHON_FOR_OLDER_PINS if needs_older_pins() else NEWEST_PYTHON
    if suits(newest):
        return None
    for minor in range(newest, OLDEST_PYTHON - 1, -1):
        for command in ["py", f"-3.{minor}"], [f"python3.{minor}"]:
            with suppress(OSError):
                if subprocess.call([*command, __file__, str(newest)], stdout=DEVNULL, stderr=DEVNULL) == 0:
                    return command
    raise Unsupported(
        f"reviewer needs a standard 64-bit Python 3.{OLDEST_PYTHON} to 3.{newest} on this system. This is "
        f"{platform.python_version()}, and no other was found. Install Python 3.{newest} and run this again. "
        f"With conda: conda create -n reviewer python=3.{newest}, then conda activate reviewer."
    )


def hand_over(script: str) -> None:
    """Returns only if the running Python suits."""
    try:
        python = other_python()
    except Unsupported as problem:
        print(problem, file=sys.stderr)
        sys.exit(2)
    if python:
        command = [*python, script, *sys.argv[1:]]
        if os.name != "nt":  # on Windows, exec would return to the shell at once
            os.execvp(command[0], command)
        sys.exit(subprocess.call(command))


if __name__ == "__main__":
    sys.exit(0 if suits(int(sys.argv[1])) else 1)
