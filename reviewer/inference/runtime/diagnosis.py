"""What inference will run on here, found by really running a small model on each device."""

from dataclasses import dataclass

from reviewer.core.i18n import tr
from reviewer.inference.runtime import devices, nvidia, providers
from reviewer.inference.settings import DEVICES


@dataclass(frozen=True)
class Diagnosis:
    onnxruntime: str
    packages: dict[str, str]
    cores: int
    cards: tuple[str, ...]
    driver_cuda: str
    """The newest CUDA that NVIDIA's driver supports, or "" without one."""
    obstacles: dict[str, str]
    """For each `--device`: why it cannot run, or "" if it can."""
    default: str
    warnings: tuple[str, ...]


def diagnose() -> Diagnosis:
    machine, packages, chosen = nvidia.survey(), devices.packages(), devices.choose("auto")
    warnings = [note.text for note in chosen.notes]
    if len(packages) > 1:
        text = tr(
            "{names} overwrite each other's files. Uninstall them all, then install just one.",
            names=", ".join(packages),
        )
        warnings.append(text)
    return Diagnosis(
        onnxruntime=providers.load().__version__,
        packages=packages,
        cores=devices.cores(),
        cards=tuple(card.name for card in machine.cards),
        driver_cuda=".".join(map(str, machine.cuda or ())),
        obstacles={kind: devices.obstacle(kind) for kind in DEVICES if kind != "auto"},
        default=chosen.kind,
        warnings=tuple(warnings),
    )
