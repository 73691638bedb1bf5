"""Which pairs of photos are worth comparing, found without comparing them all.

Thumbnails find a photo that was flipped, turned or recoloured whole, even one with no corners. Votes by
shared corners find one that was cropped or rotated a little. Under a fixed camera, where both
see only the background, thumbnails of the foregrounds find them.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reviewer.analysis.copies.fingerprints import MIRROR, THUMBNAIL, Fingerprint
from reviewer.core.arrays import Ints, concatenated, run_heads
from reviewer.core.progress import Progress, stage

DEPTH = 10
"""How many candidates each photo has in each split, by each of these ways."""
LEAST_LIKENESS, LEAST_VOTES = 0.5, 3
LEAF = 1024
CHANCES, TABLES = 16, 16
FEWEST_BITS, MOST_BITS, STEADY_BITS = 28, 32, 48
"""A table's key is some of a code's bits, taken from its lowest frequencies, which change least.
It has a bit more for twice the photos, so that strangers share no more buckets."""
FULLEST_BUCKET = 6
"""A corner that more photos share is a common pattern, or a fixed camera's background."""
TALLIED = 4_000_000
_ROW_BITS = 24
_BLOCK = 2048

_CELLS = np.arange(THUMBNAIL**2).reshape(THUMBNAIL, THUMBNAIL)
POSES = np.array([np.rot90(cells, turns).ravel() for cells in (_CELLS, _CELLS.T) for turns in range(4)])
"""(8, cells) the order of a thumbnail's cells under each flip and quarter turn."""


class Links(NamedTuple):
    photo: Ints
    other: Ints
    strength: NDArray[Any]


def thumbnails(prints: Sequence[Fingerprint]) -> NDArray[np.int8]:
    return np.frombuffer(b"".join(one.thumbnail for one in prints), np.int8).reshape(-1, THUMBNAIL**2)


def likeness(some: NDArray[np.int8], others: NDArray[np.int8]) -> NDArray[np.float32]:
    """(some, others) the correlation of thumbnails. The sums are whole numbers, so no BLAS changes them."""
    return some.astype(np.float32) @ others.astype(np.float32).T / np.float32(127**2)


def candidates(
    prints: Sequence[Fingerprint], foregrounds: NDArray[np.int8], split: Ints, progress: Progress
) -> Links:
    """Each pair once, with its best rank in either photo's lists as its `strength`: 0 is the likeliest."""
    lists = [_by_thumbnail(thumbnails(prints), POSES, split, stage(progress, 0, 40))]
    lists += (
        [_by_thumbnail(foregrounds, POSES[:1], split, stage(progress, 40, 50))] if foregrounds.any() else []
    )
    lists += [_by_votes(prints, split, stage(progress, 50, 100))]
    photo, other, _ = concatenated(lists)
    rank = np.concatenate([_ranks(links, split) for links in lists])
    return _once(Links(np.minimum(photo, other), np.maximum(photo, other), rank), rank)


def _once(links: Links, preference: NDArray[Any]) -> Links:
    """Of links that join the same photos, the one with the lowest `preference`."""
    pair = links.photo.astype(np.int64) << _ROW_BITS | links.other
    order = np.lexsort((preference, pair))
    return Links(*(column[order[run_heads(pair[order])]] for column in links))


def _ranks(links: Links, split: Ints) -> Ints:
    """Each link's place among its photo's links to the same split. They must be as `_strongest` left them."""
    heads = np.flatnonzero(run_heads(links.photo) | run_heads(split[links.other]))
    return np.arange(len(links.photo)) - np.repeat(heads, np.diff(heads, append=len(links.photo)))


def _strongest(links: Links, split: Ints) -> Links:
    order = np.lexsort((-links.strength, split[links.other], links.photo))
    links = Links(*(column[order] for column in links))
    kept = _ranks(links, split) < DEPTH
    return Links(*(column[kept] for column in links))


def _by_thumbnail(thumbs: NDArray[np.int8], poses: Ints, split: Ints, progress: Progress) -> Links:
    """Every pose of every photo goes into random projection trees, and each leaf is searched whole.

    Two copies meet in each pose, so they have that many chances a tree to share a leaf.
    """
    rng, empty = np.random.default_rng(0), np.zeros(0, np.int32)
    found, waiting = [Links(empty, empty, np.zeros(0, np.float32))], 0
    trees = CHANCES // len(poses)
    for tree in range(trees):
        for leaf in _leaves(thumbs, poses, rng):
            progress(tree, trees)
            photo, pose = np.divmod(leaf, len(poses))
            found += _nearest(photo, thumbs[photo[:, None], poses[pose]], split)
            if (waiting := waiting + len(leaf)) >= len(thumbs):  # Thinning bounds the memory.
                links = concatenated(found)
                found, waiting = [_strongest(_once(links, -links.strength), split)], 0
    links = concatenated(found)
    return _strongest(_once(links, -links.strength), split)


def _leaves(thumbs: NDArray[np.int8], poses: Ints, rng: np.random.Generator) -> list[Ints]:
    """Sets of `photo * len(poses) + pose`, halved along random directions until each fits a `LEAF`."""
    leaves: list[Ints] = [np.arange(len(thumbs) * len(poses), dtype=np.int32)]
    while len(leaves[-1]) > LEAF:
        directions = rng.integers(-127, 128, THUMBNAIL**2, np.int8)[np.argsort(poses)]
        blocks = (thumbs[first : first + _BLOCK] for first in range(0, len(thumbs), _BLOCK))
        along = np.concatenate([likeness(block, directions) for block in blocks]).ravel()
        ordered = (leaf[np.argsort(along[leaf], kind="stable")] for leaf in leaves)
        leaves = [half for leaf in ordered for half in (leaf[: len(leaf) // 2], leaf[len(leaf) // 2 :])]
    return leaves


def _nearest(photo: Ints, posed: NDArray[np.int8], split: Ints) -> Iterator[Links]:
    alike = likeness(posed, posed)
    alike[photo[:, None] == photo] = 0
    for name in np.unique(split[photo]):
        members = np.flatnonzero(split[photo] == name)
        rows = np.flatnonzero(alike[:, members].max(axis=1) > LEAST_LIKENESS)
        among = alike[np.ix_(rows, members)]
        least = np.sort(among, axis=1)[:, -DEPTH:][:, :1]
        row, column = np.nonzero((among >= least) & (among > LEAST_LIKENESS))
        yield _strongest(Links(photo[rows[row]], photo[members[column]], among[row, column]), split)


def _by_votes(prints: Sequence[Fingerprint], split: Ints, progress: Progress) -> Links:
    """In each hash table, a corner votes for the other photos in its bucket. The best pairs are kept."""
    rng, pairs, votes = np.random.default_rng(0), np.zeros(0, np.int64), np.zeros(0, np.int32)
    bits = min(max(20 + len(prints).bit_length(), FEWEST_BITS), MOST_BITS)
    for table in range(TABLES):
        progress(table, TABLES)
        mask = np.uint64(sum(1 << int(bit) for bit in rng.choice(STEADY_BITS, bits, replace=False)))
        pairs, votes = _tallied(pairs, votes, _sharing(_keys(prints, mask)))
    pairs, votes = pairs[votes >= LEAST_VOTES], votes[votes >= LEAST_VOTES]
    first, second = (rows.astype(np.int32) for rows in np.divmod(pairs, 1 << _ROW_BITS))
    return _strongest(concatenated([Links(first, second, votes), Links(second, first, votes)]), split)


def _keys(prints: Sequence[Fingerprint], mask: np.uint64) -> NDArray[np.uint64]:
    """Each corner's bucket, which its mirror image shares, above its photo's row; in order."""
    keys, filled = np.empty(sum(len(one.codes) for one in prints) // 8, np.uint64), 0
    for first in range(0, len(prints), _BLOCK):
        block = [one.bits() for one in prints[first : first + _BLOCK]]
        codes = np.concatenate(block)
        bucket = np.minimum(codes & mask, (codes ^ MIRROR) & mask) * np.uint64(0x9E3779B97F4A7C15)
        rows = np.arange(first, first + len(block), dtype=np.uint64).repeat(list(map(len, block)))
        keys[filled : (filled := filled + len(codes))] = bucket >> _ROW_BITS << _ROW_BITS | rows
    keys.sort()
    return keys


def _sharing(keys: NDArray[np.uint64]) -> Ints:
    """The two rows, packed, of each pair of photos in a bucket that is not too full."""
    pairs = [np.zeros(0, np.uint64)]
    cuts = np.searchsorted(keys, keys[:: _BLOCK**2 // 4] >> _ROW_BITS << _ROW_BITS)
    for part in np.split(keys, cuts[1:]):
        bucket, row = np.divmod(part[run_heads(part)], 1 << _ROW_BITS)
        sizes = np.diff(np.flatnonzero(run_heads(bucket)), append=len(bucket))
        usable = np.repeat((sizes > 1) & (sizes <= FULLEST_BUCKET), sizes)
        bucket, row = bucket[usable], row[usable]
        for step in range(1, FULLEST_BUCKET):
            at = np.flatnonzero(bucket[step:] == bucket[:-step])
            pairs.append(row[at] << _ROW_BITS | row[at + step])
    return np.concatenate(pairs).view(np.int64)


def _tallied(pairs: Ints, votes: Ints, new: Ints) -> tuple[Ints, Ints]:
    """Distinct pairs and their votes, after some more. Past `TALLIED`, those with the fewest are dropped."""
    new = np.concatenate([new, pairs])
    new.sort()
    heads = np.flatnonzero(run_heads(new))
    merged, counts = new[heads], np.diff(heads, append=len(new)).astype(np.int32)
    counts[np.searchsorted(merged, pairs)] += votes - 1
    with_at_least = np.cumsum(np.bincount(counts)[::-1])[::-1]
    kept = counts >= np.count_nonzero(with_at_least > TALLIED)
    return merged[kept], counts[kept]
