"""The tables of copies, and of the repaired split."""

from collections.abc import Sequence

from reviewer.analysis.copies import Copies
from reviewer.analysis.copies.repair import Repair
from reviewer.analysis.tables import Column, Table, attribute
from reviewer.core.arrays import ratio
from reviewer.core.i18n import tr


def pair_table(copies: Copies, rows: Sequence[int]) -> Table:
    pairs, titles = [copies[row] for row in rows], copies.dataset.images.titles
    named = len(copies.dataset.splits) > 1
    return Table(
        tr("Copies"),
        attribute(pairs, "title", tr("Kind")),
        Column("a", tr("Photo"), [titles[copies.pairs.a[row]] for row in rows]),
        *[attribute(pairs, "split_a", tr("Split"))] * named,
        Column("b", tr("Other photo"), [titles[copies.pairs.b[row]] for row in rows]),
        *[attribute(pairs, "split_b", tr("Split"))] * named,
        Column("labels", tr("Labels that differ"), [copies.disagreement(row).text for row in rows]),
    )


def repair_table(repair: Repair) -> Table:
    """The photos, and each class's labels, in each split before and after."""
    before, after = repair.class_counts(repair.before), repair.class_counts(repair.after)
    used = before.sum(axis=0).nonzero()[0]
    columns = [Column("name", "", [tr("Photos"), *(repair.dataset.labels.classes[cls] for cls in used)])]
    for at, split in enumerate(repair.splits):
        was, now = [repair.before[at].sum(), *before[at, used]], [repair.after[at].sum(), *after[at, used]]
        shares = ratio(now, [repair.after.sum(), *after.sum(axis=0)[used]])
        columns += [
            Column(f"before_{at}", tr("{split} before", split=split), was, "count"),
            Column(f"after_{at}", tr("{split} after", split=split), now, "count"),
            Column(f"share_{at}", tr("% in {split}", split=split), shares, "share"),
        ]
    return Table(tr("Repaired split"), *columns)
