"""Kernel ridge regression of classes on features, which scores each row without its own group.

The Gaussian kernel is approximated from a fixed number of landmarks (Nyström's method), so time grows
linearly with the rows, and they pass through memory a block at a time.
"""

from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np

from reviewer.core.arrays import Floats, Ints, places_in_runs, run_heads
from reviewer.core.progress import Progress
from reviewer.inference.embed.vectors import Vectors

LANDMARKS = 1024
PENALTY = 0.3
MAX_GROUP = 128
"""Leaving a group out is cubic in its size, so a larger one is left out in parts."""
_BLOCK = 4096
_JITTER = 1e-3


def groups_of(image: Ints) -> Ints:
    """Rising group numbers for rows in image order: one for each image, or each `MAX_GROUP` of its rows."""
    groups: Ints = np.cumsum(places_in_runs(image) % MAX_GROUP == 0) - 1
    return groups


def held_out_scores(
    features: Callable[[slice | Ints], Vectors], cls: Ints, group: Ints, progress: Progress
) -> Iterator[tuple[slice, Vectors]]:
    """Blocks of rows, each with (rows, classes) scores that are near 1 for the class that a row looks like.

    `features` gives some rows' unit vectors. Classes are numbered from 0 with no gaps, and `group` rises.
    """
    count, classes = len(cls), int(cls.max()) + 1
    cuts = np.unique(group.searchsorted(group[::_BLOCK])).tolist()
    blocks, landmarks = [slice(*ends) for ends in pairwise([*cuts, count])], features(_landmarks(cls))
    identity = np.eye(len(landmarks))

    def kernel(vectors: Vectors) -> Vectors:
        products = vectors @ landmarks.T
        return np.exp(products - 1, out=products)

    whitening = _inverse_root(kernel(landmarks) + _JITTER * identity)
    gram, sums = PENALTY * identity, np.zeros((classes, len(landmarks)))
    for block in blocks:
        progress(block.start, 2 * count)
        mapped = kernel(features(block)) @ whitening
        gram += mapped.T @ mapped
        present, own = np.unique(cls[block], return_inverse=True)
        sums[present] += (own == np.arange(len(present))[:, None]).astype(np.float32) @ mapped

    # In this basis the fit is a projection: the product of two rows is the influence of one on the other.
    root = _inverse_root(gram)
    basis, weights = whitening @ root, (sums @ root).T.astype(np.float32)
    for block in blocks:
        progress(count + block.start, 2 * count)
        mapped = kernel(features(block)) @ basis
        yield block, _without_own_group(mapped, mapped @ weights, cls[block], group[block])


def _without_own_group(mapped: Vectors, fitted: Vectors, cls: Ints, group: Ints) -> Vectors:
    """Leaving a group out multiplies its residuals by the inverse of one less its influence on itself."""
    own, starts = (np.arange(len(cls)), cls), np.flatnonzero(run_heads(group))
    sizes = np.diff(starts, append=len(group))
    fitted[own] -= 1
    for size in np.unique(sizes).tolist():
        rows = starts[sizes == size, None] + np.arange(size)  # (groups, size)
        part = mapped[rows]
        fitted[rows] = np.linalg.solve(np.eye(size) - part @ part.swapaxes(1, 2), fitted[rows])
    fitted[own] += 1
    return fitted


def _landmarks(cls: Ints) -> Ints:
    """A seeded sample in which a class counts by the root of its size, so that rare ones have their share."""
    waits = np.random.default_rng(0).exponential(size=len(cls)) * np.sqrt(np.bincount(cls))[cls]
    return np.sort(np.argsort(waits)[:LANDMARKS])


def _inverse_root(matrix: Floats) -> Vectors:
    """R, where R.T @ matrix @ R is the identity."""
    return np.linalg.inv(np.linalg.cholesky(matrix)).T.astype(np.float32)
