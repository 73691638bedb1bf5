"""Error types beside hotcoco's `tide_errors`, slices; then the gallery, suspects and comparison."""

import argparse
import contextlib
import statistics
import time

import hotcoco

import reviewer
from reviewer.analysis.causes import Cause, causes
from reviewer.analysis.costs import costs
from reviewer.analysis.examples import error_examples
from reviewer.analysis.explain import explain
from reviewer.analysis.findings import findings
from reviewer.analysis.slices import slices
from tests.benchmarks.harness import WORKLOADS, median_ms, workload_folder

PEER_NAMES = ("Cls", "Loc", "Both", "Dupe", "Bkg", "Miss")


def error_types(name, repeats):
    """Both sides start from a finished match, and take turns."""
    folder = workload_folder(name)
    files = str(folder / "labels.json"), str(folder / "predictions.json")
    with contextlib.redirect_stdout(None):
        truth = hotcoco.COCO(files[0])
        peer = hotcoco.COCOeval(truth, truth.loadRes(files[1]), "bbox")
        peer.evaluate()
    review = reviewer.load(files[0], predictions=files[1], max_dets=100)
    ours, whole, theirs = [], [], []
    for _ in range(repeats):
        start = time.perf_counter()
        scores = reviewer.evaluate(review.labels, review.predictions, max_dets=100)
        _ = scores.match
        ours.append(median_ms(lambda scores=scores: (costs(scores), causes(scores).counts), 1))
        whole.append((time.perf_counter() - start) * 1000)
        theirs.append(median_ms(peer.tide_errors, 1))
    ours, whole, theirs = map(statistics.median, (ours, whole, theirs))
    gains = peer.tide_errors()["delta_ap"]
    gap = max(abs(costs(scores).gain(Cause(n)) - gains[key]) for n, key in enumerate(PEER_NAMES))
    print(f"\n{name}: {len(review.labels)} labels, {len(review.predictions)} predictions")
    print(f"  error types and gains {ours:8.1f} ms  {theirs / ours:5.2f}× hotcoco's {theirs:.0f} ms")
    print(
        f"    with our match too  {whole:8.1f} ms  {theirs / whole:5.2f}×; gains differ by at most {gap:.0e}"
    )
    return scores


def the_rest(scores, repeats):
    print(f"  slices                {median_ms(lambda: slices(scores), repeats):8.1f} ms")
    print(f"  findings              {median_ms(lambda: findings(scores), repeats):8.1f} ms")
    errors = error_examples(scores).take(slice(1000))
    rows = list(zip(errors.label.tolist(), errors.prediction.tolist(), strict=True))
    total = median_ms(lambda: [explain(scores, label=a, prediction=b) for a, b in rows], repeats)
    print(f"  explaining one error  {total / len(rows):8.3f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", default=["M"], help=", ".join(WORKLOADS))
    parser.add_argument("--repeats", type=int, default=7)
    parser.add_argument("--errors-only", action="store_true")
    args = parser.parse_args()
    for name in args.workloads:
        the_rest(error_types(name, args.repeats), args.repeats)
    if not args.errors_only:
        from tests.benchmarks import comparison, gallery, suspects

        gallery.main()
        suspects.main()
        comparison.main()


if __name__ == "__main__":
    main()
