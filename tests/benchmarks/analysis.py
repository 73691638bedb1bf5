"""Error types beside hotcoco's `tide_errors`, slices; then the gallery, suspects and comparison."""

import argparse
import contextlib

import hotcoco
import numpy as np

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
    """Both sides get the same boxes, already loaded, and take turns. Each turn has two timed steps.

    1. Match at IoU 0.5 alone, over all sizes, with a cap of 100: our `match`, hotcoco's `evaluate`.
    2. From that match, give every FP and FN its type, and each type its AP cost: our `costs`, hotcoco's
       `tide_errors`. We also give the errors at the operating point their types, which hotcoco does not.
    """
    folder = workload_folder(name)
    files = str(folder / "labels.json"), str(folder / "predictions.json")
    with contextlib.redirect_stdout(None):
        truth = hotcoco.COCO(files[0])
        found = truth.loadRes(files[1])
    review = reviewer.load(files[0], predictions=files[1], max_dets=100)

    def turn():
        scores = reviewer.evaluate(review.labels, review.predictions, max_dets=100)
        peer = hotcoco.COCOeval(truth, found, "bbox")
        params = peer.params
        params.iouThrs, params.maxDets = [0.5], [100]
        params.areaRng, params.areaRngLbl = [[0, 1e10]], ["all"]
        peer.params = params
        steps = lambda: scores.match, lambda: (costs(scores), causes(scores).counts)
        return scores, peer, [median_ms(step, 1) for step in (*steps, peer.evaluate, peer.tide_errors)]

    match, ours, peer_match, theirs = np.median([turn()[2] for _ in range(repeats)], axis=0)
    scores, peer, _ = turn()
    gains = peer.tide_errors()["delta_ap"]
    gap = max(abs(costs(scores).gain(Cause(n)) - gains[key]) for n, key in enumerate(PEER_NAMES))
    print(f"\n{name}: {len(review.labels)} labels, {len(review.predictions)} predictions")
    print(f"  error types and gains, which differ from hotcoco's by at most {gap:.0e}")
    rows = {"from a match": (ours, theirs), "from loaded boxes": (match + ours, peer_match + theirs)}
    for title, (mine, other) in rows.items():
        print(f"    {title:<20}{mine:8.1f} ms  {other / mine:5.2f}× hotcoco's {other:.0f} ms")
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
