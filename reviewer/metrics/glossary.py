"""Every figure's name, title, formula and trap."""

from typing import NamedTuple

from reviewer.core.i18n import later, tr


class Figure(NamedTuple):
    title: str
    formula: str
    trap: str
    is_count: bool = False

    def explanation(self) -> str:
        return f"{tr(self.formula)}\n{tr(self.trap)}"


_BY_SIZE = later("Few labels of this size make it noisy. It is undefined without image sizes.")
_RECALL_TRAP = later("It takes every prediction, however low its score, so it rewards junk boxes.")
_UNBALANCED = later("Where most images lack the class, a model that finds nothing scores well.")
_PAIRS = later("Overall, each pair of an image and a class counts once.")

FIGURES = {
    "scored_labels": Figure(
        later("Labels"),
        later("The labels that are scored: TP + FN."),
        later("Crowd and difficult labels are not among them."),
        is_count=True,
    ),
    "labels": Figure(
        later("Labels, with ignored"),
        later("The ground-truth boxes."),
        later("Crowd and difficult labels are among them, but are neither found nor missed."),
        is_count=True,
    ),
    "predictions": Figure(
        later("Predictions"),
        later("The model's boxes, at any confidence."),
        later("A file that was cut at a high confidence understates AP."),
        is_count=True,
    ),
    "ap": Figure(
        later("AP"),
        later(
            "The area under the smoothed precision-recall curve at the current IoU, averaged over classes."
        ),
        later("It ignores the confidence threshold. A class without labels stays out of the mean."),
    ),
    "map50": Figure(
        later("mAP50"),
        later("AP at IoU 0.50."),
        later("It forgives loose boxes, and differs between protocols."),
    ),
    "map75": Figure(
        later("mAP75"),
        later("AP at IoU 0.75."),
        later("On small objects, one pixel of label noise can decide it."),
    ),
    "map50_95": Figure(
        later("mAP50-95"),
        later("The mean of AP at IoU 0.50, 0.55, … 0.95."),
        later("Its upper thresholds measure the labels' tightness as much as the model's."),
    ),
    "ap_small": Figure(later("AP small"), later("mAP50-95 on objects of up to 32² pixels."), _BY_SIZE),
    "ap_medium": Figure(later("AP medium"), later("mAP50-95 on objects of 32² to 96² pixels."), _BY_SIZE),
    "ap_large": Figure(later("AP large"), later("mAP50-95 on objects of 96² pixels or more."), _BY_SIZE),
    "ar_1": Figure(
        later("AR@1"),
        later("Recall with the best prediction of each image and class, averaged over IoU 0.50 to 0.95."),
        later("It cannot reach 1 where an image holds two objects of a class."),
    ),
    "ar_10": Figure(
        later("AR@10"),
        later(
            "Recall with the ten best predictions of each image and class, averaged over IoU 0.50 to 0.95."
        ),
        later("It cannot reach 1 where an image holds more than ten objects of a class."),
    ),
    "ar": Figure(
        later("AR"),
        later("Recall with all predictions within the cap, averaged over IoU 0.50 to 0.95."),
        _RECALL_TRAP,
    ),
    "ar50": Figure(
        later("AR50"), later("Recall at IoU 0.50, with all predictions within the cap."), _RECALL_TRAP
    ),
    "ar75": Figure(
        later("AR75"), later("Recall at IoU 0.75, with all predictions within the cap."), _RECALL_TRAP
    ),
    "ar_small": Figure(later("AR small"), later("AR on objects of up to 32² pixels."), _BY_SIZE),
    "ar_medium": Figure(later("AR medium"), later("AR on objects of 32² to 96² pixels."), _BY_SIZE),
    "ar_large": Figure(later("AR large"), later("AR on objects of 96² pixels or more."), _BY_SIZE),
    "tp": Figure(
        later("TP"),
        later("True positives: confident predictions that match a free label of their class."),
        later("Each label can be matched only once."),
        is_count=True,
    ),
    "fp": Figure(
        later("FP"),
        later("False positives: confident predictions that match no free label of their class."),
        later("An object that nobody labelled shows up as an FP."),
        is_count=True,
    ),
    "fn": Figure(
        later("FN"),
        later("False negatives: labels that no confident prediction matches."),
        later("A loose or wrong-class prediction counts twice: as an FP and as an FN."),
        is_count=True,
    ),
    "precision": Figure(
        later("Precision"),
        later("TP / (TP + FP)."),
        later(
            "Overall, it pools the boxes, so frequent classes dominate. Ultralytics averages classes instead."
        ),
    ),
    "recall": Figure(
        later("Recall"),
        later("TP / (TP + FN)."),
        later("Lowering the confidence threshold tends to raise it, at the cost of precision."),
    ),
    "f1": Figure(
        later("F1"),
        later("2·TP / (2·TP + FP + FN), the harmonic mean of precision and recall."),
        later("It weighs a miss and a false alarm equally, which your application may not."),
    ),
    "f_beta": Figure(
        later("F-beta"),
        later("(1 + β²)·TP / ((1 + β²)·TP + β²·FN + FP)."),
        later("A beta above 1 favours recall. Scores at different betas cannot be compared."),
    ),
    "break_even": Figure(
        later("Break-even"),
        later("The precision where it equals recall: with as many predictions kept as there are labels."),
        later("It is undefined where there are fewer predictions than labels."),
    ),
    "mean_iou": Figure(
        later("Mean IoU"),
        later("The mean IoU of the TPs."),
        later("Raising the IoU threshold raises it, by dropping the loose boxes."),
    ),
    "tn": Figure(
        later("Image TN"),
        later("True negatives: images that lack the class and have no confident prediction of it."),
        _PAIRS,
        is_count=True,
    ),
    "sensitivity": Figure(
        later("Image sensitivity"),
        later("The share of the images holding the class that have a TP of it."),
        later("One TP is enough, however many objects were missed."),
    ),
    "specificity": Figure(
        later("Image specificity"),
        later("TN / the images that lack the class."),
        later("It is undefined where every image holds the class."),
    ),
    "fpr": Figure(
        later("Image FPR"),
        later("The false positive rate: 1 − specificity."),
        later("FPs on images that hold the class do not count."),
    ),
    "accuracy": Figure(later("Image accuracy"), later("(Images found + TN) / all images."), _UNBALANCED),
    "error_rate": Figure(later("Image error rate"), later("1 − accuracy."), _UNBALANCED),
    "image_auc": Figure(
        later("Image AUC"),
        later("The area under the image ROC: how often an image with the class outscores one without."),
        later("Many easy images without the class raise it."),
    ),
    "froc_auc": Figure(
        later("FROC AUC"),
        later("The mean recall from 0 to 8 FPs per image."),
        later("Most of that range is far more FPs than a deployment would accept."),
    ),
    "box_auc": Figure(
        later("Box AUC"),
        later("The area under the box ROC: how often a TP outscores an FP."),
        later("It ignores misses, and junk boxes raise it. Never rank models by it."),
    ),
}

COCO_TWELVE = (
    *("map50_95", "map50", "map75", "ap_small", "ap_medium", "ap_large"),
    *("ar_1", "ar_10", "ar", "ar_small", "ar_medium", "ar_large"),
)
COCO_TEN = (
    *("map50_95", "map50", "map75", "ap_medium", "ap_large"),
    *("ar", "ar50", "ar75", "ar_medium", "ar_large"),
)
"""What pycocotools gives for keypoints."""
FREQUENCIES = {"rare": later("AP rare"), "common": later("AP common"), "frequent": later("AP frequent")}
"""LVIS's groups of classes."""


def formatted(name: str, value: float | None) -> str:
    """A figure as tables show it: a count, or a percentage without its sign."""
    if value is None or value != value:
        return "–"
    return str(int(value)) if FIGURES[name].is_count else f"{value * 100:.1f}"
