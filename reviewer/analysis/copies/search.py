"""The search: fingerprint every photo, list each one's candidates, and judge those, likeliest first."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reviewer.analysis.copies.cameras import foregrounds
from reviewer.analysis.copies.candidates import DEPTH, Links, candidates
from reviewer.analysis.copies.fingerprints import Fingerprint, fingerprints
from reviewer.analysis.copies.judging import Judge, Judgement
from reviewer.analysis.copies.pairs import Found, Pairs, Photo, groups
from reviewer.core.arrays import Bools, Ints, concatenated
from reviewer.core.parallel import in_parallel
from reviewer.core.progress import Progress, stage

ALWAYS_JUDGED = 2
"""Of a photo's candidates in each list. The rest are judged only where they would tell something new."""
_TURNS = [round(100 * (turn / DEPTH) ** 0.5) for turn in range(DEPTH + 1)]
"""About how much of the judging is done when each rank of candidates has its turn."""


class _Entry(NamedTuple):
    """A photo in one of its splits."""

    image: int
    split: int


def search(photos: Sequence[Photo], members: Bools, progress: Progress) -> Found:
    """`members` is (splits, photos). Progress is in hundredths."""
    prints = fingerprints(photos, stage(progress, 0, 55))
    identical, distinct = _identical(prints, members)
    entries = np.array([entry for entry in distinct if prints[entry.image]], np.int32).reshape(-1, 2)
    readable = [one for row in entries[:, 0] if (one := prints[row])]
    before = foregrounds(readable, stage(progress, 55, 60))
    links = candidates(readable, before.thumbnails, entries[:, 1], stage(progress, 60, 65))
    judge = Judge([photos[row] for row in entries[:, 0]], readable, before, np.zeros(len(entries), bool))
    alike = _judged(judge, links, entries, stage(progress, 65, 100))
    unreadable = np.flatnonzero([one is None for one in prints])
    return Found(concatenated([identical, alike]), unreadable, int((before.camera >= 0).sum()))


def _identical(prints: Sequence[Fingerprint | None], members: Bools) -> tuple[Pairs, list[_Entry]]:
    """The pairs of photos with the same pixels, and the first such photo in each split, which stands for all.

    Each is paired with its split's first, and the firsts with each other, so many copies make few pairs.
    """
    firsts: dict[object, list[_Entry]] = {}
    pairs = []
    for split, image in np.argwhere(members).tolist():
        entry, one = _Entry(image, split), prints[image]
        known = firsts.setdefault(one.digest if one else image, [])
        if known and known[-1].split == split:
            pairs.append((*known[-1], *entry))
        else:
            pairs += [(*first, *entry) for first in known]
            known.append(entry)
    found = _as_pairs(np.array(pairs, np.int32), [Judgement("copy", 1.0)] * len(pairs), identical=True)
    return found, [entry for known in firsts.values() for entry in known]


def _judged(judge: Judge, links: Links, entries: Ints, progress: Progress) -> Pairs:
    digests = np.unique([one.digest.hex() for one in judge.prints], return_inverse=True)[1]
    a, b, rank = (column[digests[links.photo] != digests[links.other]] for column in links)
    split, paired = entries[:, 1], np.zeros(len(a), bool)
    found = [_as_pairs(entries[:0], [])]
    for turn in range(DEPTH):
        wanted = rank == turn
        if turn >= ALWAYS_JUDGED:
            wanted &= _would_tell(a, b, paired, split)
        rows = np.flatnonzero(wanted)
        judgements = _each(judge, a[rows], b[rows], stage(progress, *_TURNS[turn : turn + 2]))
        close = rows[np.array([judgement.told_apart for judgement in judgements], bool)]
        judge.told_apart[a[close]] = judge.told_apart[b[close]] = True
        paired[rows] = [bool(judgement.kind) for judgement in judgements]
        ends = np.hstack([entries[a[rows]], entries[b[rows]]])[paired[rows]]
        found.append(_as_pairs(ends, [judgement for judgement in judgements if judgement.kind]))
    return concatenated(found)


def _each(judge: Judge, a: Ints, b: Ints, progress: Progress) -> list[Judgement]:
    def one(at: int) -> Judgement:
        progress(at, len(a))
        return judge(int(a[at]), int(b[at]))

    return in_parallel(one, range(len(a)))


def _would_tell(a: Ints, b: Ints, paired: Bools, split: Ints) -> Bools:
    """The candidates that would join two groups, or give a photo its first pair in another split."""
    group = groups(len(split), a[paired], b[paired])
    reaches = np.zeros((len(split), split.max(initial=0) + 1), bool)
    reaches[a[paired], split[b[paired]]] = reaches[b[paired], split[a[paired]]] = True
    new_split = (split[a] != split[b]) & ~(reaches[a, split[b]] & reaches[b, split[a]])
    return np.asarray((group[a] != group[b]) | new_split)


def _as_pairs(ends: Ints, judgements: Sequence[Judgement], *, identical: bool = False) -> Pairs:
    """`ends` holds each pair's two entries."""
    a, split_a, b, split_b = ends.reshape(-1, 4).T
    return Pairs(
        a,
        b,
        split_a,
        split_b,
        np.array([judgement.kind == "copy" for judgement in judgements], bool),
        np.full(len(a), identical),
        np.array([judgement.correlation for judgement in judgements], np.float32),
        np.array([judgement.fit for judgement in judgements], np.float32).reshape(-1, 3, 3),
    )
