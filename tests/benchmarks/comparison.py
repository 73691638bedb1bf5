"""How long a comparison takes, from loaded boxes to every interval."""

import reviewer
from reviewer.analysis.comparison import compare
from tests.benchmarks.harness import DATA, median_ms, workload_folder

TARGET_MS = 2000


def compared(labels, first, second):
    found = compare(reviewer.evaluate(labels, first), reviewer.evaluate(labels, second), resamples=1000)
    found.as_dict()
    return found


def main():
    voc = DATA / "voc2007"
    if voc.is_dir():
        review = reviewer.load(voc, predictions=[voc / "yolov2", voc / "yolov3"])
        v2, v3 = (run.predictions for run in review.runs)
        print(compared(review.labels, v2, v2).verdict("yolov2", "yolov2"))
        print(compared(review.labels, v2, v3).verdict("yolov2", "yolov3"))
        spent = median_ms(lambda: compared(review.labels, v2, v3), 3)
        print(f"voc2007, 1,000 resamples: {spent:.0f} ms (target {TARGET_MS})")
    else:
        print("voc2007 is absent.")
    folder = workload_folder("M")
    large = reviewer.load(folder / "labels.json", predictions=folder / "predictions.json")
    thinned = large.predictions.take(large.predictions.ids % 10 > 0)
    spent = median_ms(lambda: compared(large.labels, large.predictions, thinned), 1)
    print(f"M, 1,000 resamples: {spent:.0f} ms")


if __name__ == "__main__":
    main()
