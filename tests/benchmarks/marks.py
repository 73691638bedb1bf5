"""Processor time to give, list, check and undo many marks on M, with each step stored as the window does."""

import shutil
import tempfile
import time
from contextlib import contextmanager

import numpy as np

import reviewer
from reviewer.analysis.examples import error_examples
from reviewer.report.verdicts import Query, VerdictRows
from tests.benchmarks.harness import workload_folder


@contextmanager
def timed(name):
    start = time.process_time()
    yield
    print(f"  {name}: {(time.process_time() - start) * 1000:,.0f} ms")


def measure(labels, predictions, count):
    review = reviewer.load(labels, predictions, resume=True)
    scores = review.scores()
    errors = error_examples(scores)
    errors = errors.take(np.random.default_rng(0).choice(len(errors), count + 1, replace=False))
    rows = zip(errors.label.tolist(), errors.prediction.tolist(), strict=True)
    boxes = ((review.labels, label) if label >= 0 else (review.predictions, fp) for label, fp in rows)
    first, *targets = [(int(t.image[row]), int(t.cls[row]), tuple(t.xywh[row])) for t, row in boxes]
    with timed("verdicts on all"):
        review.set_verdict(targets, "model wrong", scores=scores)
    with timed("a tag on all"):
        review.tag_errors(targets, "glare", scores=scores)
    with timed("a tag on as many images"):
        review.tag_images(range(min(count, len(review.images))), "night")
    with timed("one more verdict, and its undo"):
        review.set_verdict([first], "unsure", scores=scores)
        review.undo()
    with timed("which are fixed"):
        review.outcomes(scores)
    with timed("the list, searched"):
        VerdictRows(review.verdict_list(), scores, has_run=True).matching(Query(text="glare"))
    with timed("opening again"):
        review = reviewer.load(labels, predictions, resume=True)
    with timed("undoing all three"):
        while review.undo():
            pass


def main():
    folder = workload_folder("M")
    for count in (1000, 10000):
        print(f"{count:,} errors")
        with tempfile.TemporaryDirectory() as scratch:
            measure(shutil.copy(folder / "labels.json", scratch), folder / "predictions.json", count)


if __name__ == "__main__":
    main()
