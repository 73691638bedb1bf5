"""Time and size of each kind of report, as a whole process: `python -m tests.benchmarks.reports`.

M has no photos of its own, so real ones are linked to its file names.
"""

import json
import tempfile
from itertools import cycle
from pathlib import Path

from reviewer.core.paths import resource
from reviewer.report.writing import KINDS
from tests.benchmarks.harness import DATA, run_process, workload_folder

TARGETS = {"ppe": "3 s, 10 MB", "M": "10 s, 25 MB"}


def m_with_photos(scratch):
    folder = workload_folder("M")
    photos = sorted(DATA.glob("coco-val50/**/*.jpg")) or sorted(resource("demo", "images").iterdir())
    (scratch / "photos").mkdir()
    for image, photo in zip(json.loads((folder / "labels.json").read_bytes())["images"], cycle(photos)):
        (scratch / "photos" / image["file_name"]).symlink_to(photo)
    return [folder / "labels.json", "-p", folder / "predictions.json", "--images", scratch / "photos"]


def main():
    with tempfile.TemporaryDirectory() as name:
        scratch, ppe = Path(name), DATA / "ppe"
        datasets = {"ppe": [ppe / "data.yaml", "-p", ppe / "predictions.json"]} if ppe.is_dir() else {}
        datasets["M"] = m_with_photos(scratch)
        lines = [
            "| Data | Kind | First time, s | Repeat, s | File, MB | Memory, MB | Target |",
            "|---" * 7 + "|",
        ]
        for dataset, inputs in datasets.items():
            for suffix in KINDS:
                report, home = scratch / f"{dataset}{suffix}", str(scratch / f"home-{dataset}{suffix}")
                command = ["-m", "reviewer", "report", *inputs, "-o", report]
                (_, first, memory), (_, repeat, _) = (
                    run_process(command, REVIEWER_HOME=home) for _ in range(2)
                )
                size, target = report.stat().st_size / 1e6, TARGETS[dataset] if suffix == ".html" else ""
                figures = f"{first / 1000:.1f} | {repeat / 1000:.1f} | {size:.2f} | {memory:.0f}"
                lines.append(f"| {dataset} | {suffix} | {figures} | {target} |")
        print("\n".join(lines))


if __name__ == "__main__":
    main()
