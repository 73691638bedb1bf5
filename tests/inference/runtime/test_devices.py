"""The choice of device, with the driver's answers made up. `test_real_models` runs a real card."""

import ctypes
import os
import subprocess
import sys
import time

import pytest

from reviewer.core.errors import InputError
from reviewer.inference.jobs.job import Job
from reviewer.inference.runtime import devices, nvidia, providers
from reviewer.inference.runtime.network import Network
from reviewer.inference.runtime.nvidia import Card, Nvidia
from reviewer.inference.settings import ModelSettings
from tests.inference.graphs import colour_meter, dataset, pretend_card

NEW, OLD = Card("RTX 4070", (8, 9)), Card("GTX 1080", (6, 1))


@pytest.fixture
def machine(monkeypatch):
    def pretend(survey, installed=("cpu", "cuda"), failure="cannot load", missing=()):
        monkeypatch.setattr(nvidia, "survey", lambda: survey)
        monkeypatch.setattr(providers, "is_installed", installed.__contains__)
        monkeypatch.setattr(providers, "cuda_version", lambda: "13.0")
        monkeypatch.setattr(providers, "load_nvidia_libraries", lambda: missing)
        monkeypatch.setattr(devices, "_probe", lambda kind, card: failure)

    return pretend


@pytest.mark.parametrize(
    ("survey", "details", "advice"),
    [
        (Nvidia(True), {}, "driver is not installed"),
        (Nvidia(True, (13, 0)), {}, "CUDA_VISIBLE_DEVICES"),
        (Nvidia(True, (11, 8), (NEW,)), {}, "too old"),
        (Nvidia(True, (12, 4), (NEW,)), {}, "==1.26.0"),
        (Nvidia(True, (13, 0), (OLD,)), {}, "==1.26.0"),
        (
            Nvidia(True, (13, 0), (NEW,)),
            {"installed": ("cpu",)},
            f'{sys.executable}" install "onnxruntime-gpu[',
        ),
        (Nvidia(True, (13, 0), (NEW,)), {"missing": ("libcudnn.so.9",)}, "libcudnn.so.9"),
        (Nvidia(True, (13, 0), (NEW,)), {}, "cannot load"),
    ],
)
def test_an_unused_card_is_explained_and_asking_for_it_fails(tmp_path, machine, survey, details, advice):
    machine(survey, **details)
    model, labels = colour_meter(tmp_path / "m.onnx"), dataset(tmp_path)
    run = Job(model, labels).run()
    assert run.device == "CPU"
    assert [note.level for note in run.notes if advice in note.text] == ["warning"]
    with pytest.raises(InputError, match="CUDA cannot be used") as refused:
        Job(model, labels, ModelSettings(device="cuda")).run()
    assert advice in str(refused.value)


def test_a_machine_without_a_card_is_told_nothing(machine):
    machine(Nvidia())
    assert devices.choose("auto") == devices.Device("cpu")


def test_a_session_that_silently_became_cpu_is_not_called_cuda(tmp_path, machine):
    if not devices.obstacle("cuda"):
        pytest.skip("CUDA really works here")
    machine(Nvidia(True, (13, 0), (NEW,)), failure="")
    model, labels = colour_meter(tmp_path / "m.onnx"), dataset(tmp_path)
    run = Job(model, labels).run()
    assert (run.device, run.notes[0].code) == ("CPU", "gpu-unused")
    with pytest.raises(InputError, match="on CUDA"):
        Job(model, labels, ModelSettings(device="cuda")).run()


@pytest.mark.parametrize("installed", [True, False])
def test_a_missing_cudnn_is_noticed_although_onnx_runtime_is_silent(monkeypatch, installed):
    def load_library(name):
        if not installed:
            raise OSError(name)

    monkeypatch.setattr(providers.load(), "preload_dlls", lambda: print("Failed to load libcublas.so.13: no"))
    monkeypatch.setattr(ctypes, "CDLL", load_library)
    cublas, *others = providers.load_nvidia_libraries.__wrapped__()
    assert cublas == "libcublas.so.13"
    assert ["cudnn" in name for name in others] == ([] if installed else [True])


def test_a_card_is_only_given_batches_of_one_shape(tmp_path, monkeypatch):
    model, labels = colour_meter(tmp_path / "m.onnx", ("batch", 3, "height", "width")), dataset(tmp_path, 7)
    expected = Job(model, labels, ModelSettings("cpu")).run().predictions
    run, sizes = Network.run, []
    pretend_card(monkeypatch)
    monkeypatch.setattr(
        Network,
        "run",
        lambda self, batch, *floor: (self.is_cut and sizes.append(len(batch))) or run(self, batch, *floor),
    )
    job = Job(model, labels, ModelSettings("cuda", batch=4))
    job.prefer(3)
    found = job.run().predictions
    assert set(sizes) == {4}
    assert (found.image.tolist(), found.score.tolist()) == (expected.image.tolist(), expected.score.tolist())


def test_runs_on_a_card_never_overlap(tmp_path, monkeypatch):
    run, inside, company = Network.run, [], []

    def lingering(*arguments):
        inside.append(None)
        time.sleep(0.02)
        company.append(len(inside))
        inside.pop()
        return run(*arguments)

    pretend_card(monkeypatch)
    monkeypatch.setattr(Network, "run", lingering)
    Job(colour_meter(tmp_path / "m.onnx"), dataset(tmp_path, 12), ModelSettings("cuda", batch=2)).run()
    assert set(company) == {1}


def test_the_probe_is_a_model_that_runs():
    assert devices._probe("cpu", 0) == ""


def test_telemetry_is_off_before_onnx_runtime_loads():
    script = """
import os, sys
seen = []
sys.addaudithook(lambda event, args: event == "import" and args[0] == "onnxruntime"
                 and seen.append(os.environ.get("ORT_DISABLE_TELEMETRY")))
import reviewer.inference.jobs.pipeline
reviewer.inference.runtime.providers.load()
print(seen[0])"""
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    assert subprocess.check_output([sys.executable, "-c", script], env=environment, text=True).strip() == "1"


def test_the_advice_suits_every_shell_and_the_stand_alone_program(machine, monkeypatch):
    machine(Nvidia(True, (12, 4), (NEW,)))
    _, *lines = devices.obstacle("cuda").splitlines()
    assert [line.split('" ')[1].split()[0] for line in lines] == ["uninstall", "install"]
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    assert "stand-alone" in devices.obstacle("cuda")
    assert "pip" not in devices.obstacle("cuda")
