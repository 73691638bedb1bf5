"""The tables of figures: by class, and by set of scores."""

from collections.abc import Iterable, Sequence

from reviewer.analysis.tables import Column, Kind, Table, Values
from reviewer.analysis.terms import with_overlap
from reviewer.core.i18n import later, tr
from reviewer.metrics.confidence import ClassThresholds
from reviewer.metrics.glossary import FIGURES
from reviewer.metrics.scores import Scores

HEADLINE = ("map50", "map50_95", "precision", "recall", "f1")
COUNTS = ("tp", "fp", "fn")
_SHORT_TITLES = {
    "map50_95": "50-95",
    "precision": later("P"),
    "recall": later("R"),
    "labels": later("Labels"),
}


def figure_column(name: str, values: Values, shape: str = "box") -> Column:
    """A column of one of `FIGURES`."""
    figure, short = FIGURES[name], tr(_SHORT_TITLES.get(name, ""))
    kind: Kind = "count" if figure.is_count else "share"
    title, tip = (with_overlap(text, shape) for text in (tr(figure.title), figure.explanation()))
    return Column(name, title, values, kind, tip, short)


def class_title(names: Sequence[str], cls: int | None) -> str:
    """The class None is all classes together."""
    return tr("All classes") if cls is None else names[cls]


def class_column(names: Sequence[str], classes: Iterable[int | None]) -> Column:
    return Column("name", tr("Class"), [class_title(names, cls) for cls in classes])


def classes_in_use(scores: Scores) -> list[int]:
    """Those with labels or FPs."""
    return [cls for cls, count in enumerate((scores.column("labels") + scores.column("fp"))[:-1]) if count]


def distinct_figures(scores: Scores, names: Iterable[str]) -> list[str]:
    """`names` without AP where it equals mAP50, nor F-beta where it equals F1."""
    repeats = {"ap": scores.iou == 0.5, "f_beta": scores.beta == 1}
    return [name for name in names if not repeats.get(name)]


def class_table(
    scores: Scores, classes: Sequence[int | None], figures: Iterable[str], names: Sequence[str] = ()
) -> Table:
    """A row for each of `classes`. `names` stand in for those of the scores' class list."""
    rows = [-1 if cls is None else cls for cls in classes]
    columns = [figure_column(name, scores.column(name)[rows], scores.shape) for name in figures]
    if isinstance(scores.conf, ClassThresholds):
        limits = [None if cls is None else scores.threshold(cls) for cls in classes]
        columns.append(Column("conf", tr("Confidence"), limits, "threshold", short=tr("Conf.")))
    return Table(tr("Classes"), class_column(names or scores.scorer.classes, classes), *columns)


def figure_table(sets: Sequence[Scores], cls: int | None, figures: Iterable[str]) -> Table:
    """A row for each set of scores."""
    shape = sets[0].shape if sets else "box"
    return Table("", *(figure_column(name, [s.value(name, cls) for s in sets], shape) for name in figures))


def split_table(scores: Scores, cls: int | None) -> Table:
    """A row for each split. It has none unless there are several."""
    sets = list(scores.splits.values())

    def values(name: str) -> list[float | None]:
        """A split that was not scored is blank, since "FN 0" would read as a result."""
        return [each.value(name, cls) if each.images else None for each in sets]

    return Table(
        tr("Splits"),
        Column("split", tr("Split"), list(scores.splits)),
        Column("images", tr("Images"), [each.images for each in sets], "count"),
        *(figure_column(name, values(name), scores.shape) for name in HEADLINE + COUNTS),
    )
