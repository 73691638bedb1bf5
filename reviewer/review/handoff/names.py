"""Which of my images and classes a colleague's names mean."""

from reviewer.core.class_mapping import join_by_name
from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.formats.discover.sources import split_in
from reviewer.review.edits import validate
from reviewer.review.edits.recorder import Recorder
from reviewer.review.handoff.file import Part
from reviewer.review.projection import Projection


def class_of(recorder: Recorder, shown: Projection, name: str) -> str:
    """My spelling of a mark's class, or theirs if I have no such class."""
    (index,), names = join_by_name([name], (*recorder.ids.classes, *shown.classes))
    return validate.class_name(names[index])


def image_of(shown: Projection, part: Part, name: str) -> int:
    """The shown image that a name in a part means: that of its own split, else the only one of that name."""
    dataset = shown.dataset
    holders = {
        s: row for s in dataset.splits if (row := s.images.index.get(s.images.own_name(name))) is not None
    }
    holders = {split: row for split, row in holders.items() if not _differ(split.name, part.split)}
    own = {split: row for split, row in holders.items() if split.name == part.split}
    rows = {dataset.image_rows[split.image_key(row)] for split, row in (own or holders).items()}
    if len(rows) > 1:
        raise InputError(tr("Several splits have an image of this name. Show only its own, and merge again."))
    if not rows:
        raise InputError(tr("The dataset has no image {image}.", image=name))
    return rows.pop()


def _differ(one: str, other: str) -> bool:
    """Whether two splits' names say that they hold different images, as "train" and "valid" do."""
    kinds = {split_in(name).lower()[:3] for name in (one, other) if "trainval" not in name.lower()}
    return len(kinds - {""}) == 2
