import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The wheel, unpacked as an installer would."""
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
    subprocess.run(build, cwd=ROOT, check=True)
    (wheel,) = folder.glob("detection_reviewer-*-py3-none-any.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site")
    return folder / "site"


def files(folder):
    paths = [path.relative_to(folder) for path in folder.rglob("*") if path.is_file()]
    return {path for path in paths if not any(part.startswith((".", "__pycache__")) for part in path.parts)}


def test_the_wheel_holds_the_package_and_its_resources_and_nothing_else(site):
    resources = {"resources" / path for path in files(ROOT / "resources")}
    assert files(site / "reviewer") == files(ROOT / "reviewer") | resources
    (record,) = site.glob("*.dist-info")
    assert set(site.iterdir()) == {site / "reviewer", record}
    assert "reviewer = reviewer.cli:program" in (record / "entry_points.txt").read_text()


def test_the_installed_package_finds_its_own_resources(site, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(site))
    script = "from reviewer.core.paths import resource; print(resource('demo', 'detector.onnx'))"
    found = Path(subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True).strip())
    assert found == site / "reviewer/resources/demo/detector.onnx"
    assert found.is_file()


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the demo would open its window")
def test_the_installed_package_runs_the_demo_from_another_folder(site, tmp_path, monkeypatch, home):
    monkeypatch.setenv("PYTHONPATH", str(site))
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    output = subprocess.check_output([sys.executable, "-m", "reviewer", "demo"], cwd=tmp_path, text=True)
    assert output.startswith("60 images")
    assert (home / "data" / "demo-report.html").is_file()
