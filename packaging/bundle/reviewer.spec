"""PyInstaller's recipe for dist/reviewer. Run it with `python packaging/run.py bundle`."""

import os
import re
import shutil
import sys
from importlib import metadata, util
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs, copy_metadata

import reviewer

HERE = Path(SPECPATH)
ROOT = HERE.parent.parent
ICON = ROOT / "resources" / "icons" / "reviewer.png"  # PyInstaller converts it for Windows and macOS
GPU_FILE = re.compile(r"onnxruntime_providers_(cuda|tensorrt|nv_tensorrt)|^libcu(blas|dart|dnn|fft|rand)|^libnv")

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # the analysis imports onnxruntime

# The program imports many of its modules by name, which the analysis cannot see.
modules = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for path in (ROOT / "reviewer").rglob("*.py")
]
data = [(str(ROOT / "resources"), "reviewer/resources"), *collect_data_files("reviewer")]
for distribution in metadata.packages_distributions()["onnxruntime"]:
    data += copy_metadata(distribution)
cuda = collect_dynamic_libs("nvidia", search_patterns=["*.dll", "*.so*"]) if util.find_spec("nvidia") else []

analysis = Analysis(
    [str(HERE / "start.py")],
    pathex=[str(ROOT)],
    binaries=cuda,
    datas=data,
    hiddenimports=[*modules, "_cffi_backend"],
    # Optional imports of our dependencies, which a development environment happens to satisfy.
    excludes=["matplotlib", "mypy", "pytest", "scipy", "setuptools", "sklearn", "tkinter"],
)
# Without NVIDIA's libraries the CUDA provider is dead weight; the card's driver is always the system's.
binaries = [
    entry
    for entry in analysis.binaries
    if (cuda or not GPU_FILE.search(Path(entry[0]).name)) and not Path(entry[0]).name.startswith("libcuda.")
]
files = [entry for entry in analysis.datas if cuda or not GPU_FILE.search(Path(entry[0]).name)]

archive = PYZ(analysis.pure)
consoles = {"reviewer": sys.platform != "darwin"}
if sys.platform == "win32":
    consoles["reviewer-window"] = False
icon = None if sys.platform == "linux" else str(ICON)
programs = [
    EXE(archive, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon, upx=False)
    for name, console in consoles.items()
]
folder = COLLECT(*programs, binaries, files, name="reviewer", upx=False)

shutil.copy(ROOT / "LICENSE", folder.name)
if sys.platform == "linux":
    shutil.copy(HERE / "reviewer.desktop", folder.name)
    shutil.copy(ICON, folder.name)
elif sys.platform == "darwin":
    BUNDLE(folder, name="Reviewer.app", icon=icon, version=reviewer.__version__)
