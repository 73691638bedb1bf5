"""The words that differ between shapes, as fields for `tr`."""

from reviewer.core.i18n import later, tr

_NOUNS = {
    "box": (later("box"), later("boxes")),
    "rotated": (later("rotated box"), later("rotated boxes")),
    "mask": (later("mask"), later("masks")),
    "keypoints": (later("pose"), later("poses")),
}


def overlap_name(shape: str) -> str:
    return "OKS" if shape == "keypoints" else "IoU"


def with_overlap(text: str, shape: str) -> str:
    """A translated title or definition of a figure, which says IoU, as it reads for a shape."""
    return text.replace("IoU", overlap_name(shape))


def terms(shape: str) -> dict[str, str]:
    """For one of `SHAPES`: what one is called (`shape`), and several (`shapes`), and their `overlap`."""
    one, several = _NOUNS[shape]
    return {"shape": tr(one), "shapes": tr(several), "overlap": overlap_name(shape)}
