"""What the Export dialog offers."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from reviewer.core.i18n import later
from reviewer.report import exports


class Format(NamedTuple):
    title: str
    prepare: exports.Prepare
    suffix: str = ""
    """Of the file; "" for a folder."""
    caveats: Sequence[str] = ()
    """What it cannot hold."""


class Choice(NamedTuple):
    title: str
    icon: str
    description: str
    name: str
    """What the suggested file name adds to the dataset's."""
    formats: tuple[Format, ...]
    needs_run: bool = True
    filtered: bool = True
    opens: bool = True
    """The result is for looking at. Otherwise its folder is shown."""


def _report(title: str, icon: str, description: str, suffix: str) -> Choice:
    return Choice(title, icon, description, "report", (Format("", exports.report, suffix),))


_LABEL_FORMATS = {
    "yolo": ("YOLO", later("YOLO leaves out crowds, and difficult labels become ordinary ones.")),
    "coco": ("COCO", later("COCO marks difficult labels with a flag that pycocotools does not heed.")),
    "voc": (
        "Pascal VOC",
        later("Pascal VOC cannot mark crowds, so they become difficult labels."),
        later("Only boxes are exported: no polygons, masks or keypoints."),
    ),
}


def _label_formats(*, photos: bool) -> tuple[Format, ...]:
    return tuple(
        Format(title, partial(exports.labels, kind=kind, photos=photos), caveats=caveats)
        for kind, (title, *caveats) in _LABEL_FORMATS.items()
    )


GROUPS = {
    later("Reports"): (
        _report(
            later("Web page"),
            "file-chart-outline",
            later(
                "One HTML file with the findings, tables, curves and pictures of the errors. "
                "It opens in any browser, offline, and prints to PDF."
            ),
            ".html",
        ),
        _report(
            later("Excel workbook"),
            "file-excel-outline",
            later("Sheets of the summary, the classes, the images, every error and every label change."),
            ".xlsx",
        ),
        _report(
            later("CSV"),
            "file-delimited-outline",
            later("One row for each error, with its cause, its boxes and your verdict."),
            ".csv",
        ),
        _report(
            later("JSON"), "code-json", later("Every figure and every error, for scripts."), ".json"
        )._replace(opens=False),
        _report(
            later("Markdown"),
            "language-markdown-outline",
            later("The main figures and findings, short enough for a pull request."),
            ".md",
        ),
    ),
    later("Pictures"): (
        Choice(
            later("Annotated photos"),
            "image-multiple-outline",
            later("Each photo at its full size, with its TPs, FPs and FNs drawn."),
            "annotated",
            (Format("", exports.annotated),),
        ),
        Choice(
            later("Crops of the errors"),
            "crop",
            later("A close-up of each error, in folders by class and cause."),
            "crops",
            (Format("", exports.crops),),
        ),
    ),
    later("Data"): (
        Choice(
            later("Dataset to relabel"),
            "folder-move-outline",
            later("Copies of the photos with all their labels, edits included, for a labelling tool."),
            "relabel",
            _label_formats(photos=True),
            needs_run=False,
        ),
        Choice(
            later("Labels"),
            "vector-rectangle",
            later("The labels as they are now, in a format of your choice. Your own files stay as they are."),
            "labels",
            _label_formats(photos=False),
            needs_run=False,
        ),
        Choice(
            later("Predictions"),
            "target",
            later("The run's boxes at any confidence, to open again without running the model."),
            "predictions",
            (Format("COCO JSON", exports.predictions, ".json"), Format("YOLO", exports.predictions)),
            opens=False,
        ),
        Choice(
            later("Review file"),
            "account-arrow-right-outline",
            later(
                "All your edits and verdicts in one small file, for a colleague to merge into their review."
            ),
            "review",
            (Format("", exports.review_file, ".json"),),
            needs_run=False,
            filtered=False,
            opens=False,
        ),
    ),
}
