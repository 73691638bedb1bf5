"""Every command, as a whole process with a warm cache, and the main calls, on small and large inputs."""

import argparse
import os
import shutil
import tempfile
import time
from pathlib import Path

import reviewer
from reviewer.analysis.advisor import Goal, advise
from reviewer.analysis.findings import findings
from reviewer.analysis.suspects import suspects
from tests.benchmarks.harness import DATA, run_process
from tests.benchmarks.window import ppe, workload

INPUTS = {
    "ppe": ppe,
    "M": lambda scratch: workload(scratch, "M", 5000),
    "L": lambda scratch: workload(scratch, "L", 50000),
}
BOX = 10, 10, 40, 40


def commands(dataset, predictions, out):
    both, other = [dataset, "-p", predictions], shutil.copy(predictions, out / "other.json")
    run_process(["-m", "reviewer", "check", *both, "-p", other, "--json"])
    lines = {name: [name, *both, "--json"] for name in ("check", "score", "protocols", "errors")}
    lines |= {name: [name, *both, "--json"] for name in ("suspects", "thresholds")}
    lines["compare"] = ["compare", *both, "-p", other, "--json"]
    for kind in ("html", "xlsx", "csv", "json", "md"):
        lines[f"report .{kind}"] = ["report", *both, "-o", out / f"report.{kind}"]
    for kind in ("yolo", "coco", "voc"):
        lines[f"convert --to {kind}"] = ["convert", dataset, "--to", kind, "-o", out / kind]
    for name, line in lines.items():
        yield name, run_process(["-m", "reviewer", *line])[1]


def calls(dataset, predictions, out):
    start = time.perf_counter()
    review = reviewer.load(dataset, predictions)
    yield "load", (time.perf_counter() - start) * 1000
    steps = {
        "scores().as_dict": lambda: review.scores().as_dict(),
        "evaluate": lambda: reviewer.evaluate(review.labels, review.predictions).coco,
        "findings": lambda: findings(review.scores()),
        "suspects()": lambda: suspects(review.labels, review.runs),
        "advise": lambda: advise(review.scores(), Goal()),
        "remove_label, the first edit": lambda: review.remove_label(review.labels.ids[0]),
        "add_label": lambda: review.add_label(0, 0, BOX),
        "change_label": lambda: review.change_label(review.labels.ids[-1], box=BOX),
        "undo": review.undo,
        "redo": review.redo,
        "scores after edits": lambda: review.scores().map50,
        "set_verdict": lambda: review.set_verdict([(0, 0, BOX)], "unsure"),
        "export_review": lambda: review.export_review(out / "review.json"),
        "merge_review": lambda: review.merge_review(out / "review.json"),
        "save_copy": lambda: review.save_copy(out / "copy"),
        "save": review.save,
        "changed_on_disk": review.changed_on_disk,
        "reload": review.reload,
        "restore_originals": review.restore_originals,
    }
    for name, step in steps.items():
        start = time.perf_counter()
        step()
        yield name, (time.perf_counter() - start) * 1000


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    present = [name for name in INPUTS if name != "ppe" or DATA.is_dir()]
    parser.add_argument("--inputs", nargs="+", choices=INPUTS, default=present)
    for name in parser.parse_args().inputs:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["REVIEWER_HOME"] = scratch
            dataset, _, predictions = INPUTS[name](Path(scratch))
            for measure in (commands, calls):
                for title, spent in measure(dataset, predictions, Path(scratch)):
                    print(f"{name:<4} {title:<30} {spent:>8.0f} ms", flush=True)


if __name__ == "__main__":
    main()
