"""How often Findings names a group, and what tags cost it: `python -m tests.benchmarks.groups`."""

import time

import numpy as np

import reviewer
from reviewer.analysis.findings import findings
from reviewer.analysis.slices import slices
from reviewer.analysis.slices.facets import image_facets
from reviewer.metrics.scores import evaluate
from tests.analysis.error_scenes import grouped_scene
from tests.benchmarks.harness import workload_folder

SEEDS = range(1000, 1200)
IMAGES = 200


def tags(rng, count, images):
    return image_facets("tag", "Tag", {str(n): rng.random(images) < 0.2 for n in range(count)})


def named(seed, found, wrong):
    """The kinds of finding where the first of eight tags has these rates, and the rest 0.8 and 0.2."""
    facets = tags(np.random.default_rng([seed, 1]), 8, IMAGES)
    planted, names = facets[0].codes == 0, [f"{n}.jpg" for n in range(IMAGES)]
    scene = grouped_scene(seed, names, np.where(planted, found, 0.8), np.where(planted, wrong, 0.2))
    return {finding.kind for finding in findings(evaluate(*scene), facets=facets)}


def main():
    for title, found, wrong, kinds in (
        ("Nothing planted", 0.8, 0.2, {"tag", "fp:tag"}),
        ("Recall 60% against 80%", 0.6, 0.2, {"tag"}),
        ("2.5 times the FPs", 0.8, 0.5, {"fp:tag"}),
    ):
        count = sum(bool(kinds & named(seed, found, wrong)) for seed in SEEDS)
        print(f"{title}: a tag is named in {count} of {len(SEEDS)} scenes")
    folder = workload_folder("M")
    scores = reviewer.load(folder / "labels.json", folder / "predictions.json").scores()
    findings(scores)
    for count in (0, 10, 60):
        facets, start = tags(np.random.default_rng(0), count, scores.images), time.process_time()
        findings(scores, facets=facets)
        slices(scores, facets=facets)
        print(
            f"Findings and slices on M, {count} tags: {time.process_time() - start:.2f} s of processor time"
        )


if __name__ == "__main__":
    main()
