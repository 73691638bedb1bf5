"""Look-alikes on show, likest first: boxes, or whole photos."""

import numpy as np

from reviewer.analysis.examples import Examples
from reviewer.analysis.similarity.look_alikes import TOP
from reviewer.core.arrays import Bools
from reviewer.core.i18n import tr
from reviewer.gui.gallery.listing import Listing
from reviewer.gui.state.chosen import Chosen
from reviewer.gui.state.scene import Pick
from reviewer.gui.state.session import ExampleQuery
from reviewer.gui.state.view import View


class AlikeListing(Listing):
    """`found` has an entry for each tile. With a `split` of -1, they are of every split."""

    def __init__(self, view: View, query: ExampleQuery, split: int) -> None:
        assert query.alike is not None
        self.alike, every = query.alike, query.alike.found
        found = every.take(np.flatnonzero((every.split == split) | (split < 0))[:TOP])
        found = found.take(np.flatnonzero(view.subset.images[found.image]))
        rows = found.rows(view)
        boxes = rows.take((rows.label >= 0) | (rows.prediction >= 0))
        super().__init__(view, query._replace(find=lambda _: boxes), "image")
        self.query, self.sort = query, f"like {split}"
        if self.alike.of_photos:
            self.subjects = self.objects = self.pairs = rows
            self.found, self.keys = found, found.image
            return
        # (tiles, entries). An FP and its FN share a tile, which goes by the liker of the two.
        shows = (self.objects.label[:, None] == rows.label) & (rows.label >= 0)
        shows |= (self.objects.prediction[:, None] == rows.prediction) & (rows.prediction >= 0)
        entries, order = np.unique(shows.argmax(axis=1) if len(shows) else self.keys, return_index=True)
        self.subjects, self.objects, self.pairs = (
            each.take(order) for each in (self.subjects, self.objects, self.pairs)
        )
        self.found, self.keys = found.take(entries), self.keys[order]

    @property
    def title(self) -> str:
        return self.query.title

    @property
    def summary(self) -> str:
        """How near each split comes, whichever is on show. The examples' own photos do not count."""
        alike, every = self.alike, self.alike.found
        others = every.take(np.flatnonzero(~np.isin(every.image, alike.example_images)))
        splits, first = np.unique(others.split, return_index=True)
        best = (
            f"{alike.splits[at]} {others.similarity[row]:.2f}" for at, row in zip(splits, first, strict=True)
        )
        text = tr("The likest in other photos: {figures}.", figures=", ".join(best)) * (len(splits) > 1)
        return f"{tr('Compared by {source}.', source=alike.source)} {text}".strip()

    def chosen(self, tiles: Bools, in_sight: bool) -> Chosen:
        if not self.alike.of_photos:
            return super().chosen(tiles, in_sight)
        return Chosen(self.view, Examples.of_labels(self.keys[:0]), photos=self.keys[tiles])

    def showing(self, image: int, picks: tuple[Pick, ...]) -> Bools:
        return np.zeros(len(self), bool) if self.alike.of_photos else super().showing(image, picks)
