"""LVIS's federated labels: a class is searched for in only some images, and elsewhere nothing is an FP."""

import numpy as np

from reviewer.core.arrays import Bools, Ints
from reviewer.core.tables import Labels, Predictions


def exhaustive_cells(labels: Labels) -> Ints:
    """Each class × images + image in which all the objects are labelled, or known to be absent. Sorted."""
    images, index = labels.images, {name: cls for cls, name in enumerate(labels.classes)}
    absent, partial = (
        np.concatenate(
            [np.zeros(0, np.int64), *(index[n] * len(images) + rows[n] for n in rows if n in index)]
        )
        for rows in images.verified_rows
    )
    labelled = labels.cls.astype(np.int64) * len(images) + labels.image
    return np.setdiff1d(np.append(absent, labelled), partial)


def excused(labels: Labels, predictions: Predictions) -> Bools:
    """The predictions that are ignored unless they find a label. LVIS also drops those with no area."""
    cells = predictions.cls.astype(np.int64) * len(labels.images) + predictions.image
    few = len(labels.classes) * len(labels.images) < 1 << 27
    exhaustive = np.isin(cells, exhaustive_cells(labels), kind="table" if few else "sort")
    return np.asarray(~exhaustive | (predictions.xywh[:, 2] * predictions.xywh[:, 3] == 0))
