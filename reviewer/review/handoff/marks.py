"""A colleague's tags, dismissals and reviewed marks. They are added to mine, so they never conflict."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.review.edits import validate
from reviewer.review.edits.recorder import Recorder
from reviewer.review.handoff.file import Part
from reviewer.review.handoff.names import class_of, image_of
from reviewer.review.marks.rulings import Rulings
from reviewer.review.marks.verdicts import REPLACE_IOU
from reviewer.review.projection import Projection
from reviewer.review.store.records import ImageMark, Mark, StoredMark


class AddedMarks:
    def __init__(
        self, recorder: Recorder, shown: Projection, rulings: Rulings, parts: Sequence[Part]
    ) -> None:
        self._recorder, self._shown, self._rulings = recorder, shown, rulings
        self.changes: dict[StoredMark, bool] = {}
        self.tags = self.known_tags = 0
        self.skipped: list[str] = []
        """Why each tag that cannot be used here was left out."""
        for part in parts:
            for mark in part.dismissals:
                with suppress(InputError):
                    image, shape = image_of(shown, part, mark.image), mark.shape.shape if mark.shape else None
                    own = rulings.dismissals.mark(image, mark.subject, mark.box, shape=shape)
                    self.changes |= rulings.dismissals.put([(image, own)])
            for name in part.reviewed:
                with suppress(InputError):
                    self.changes |= rulings.on_images([image_of(shown, part, name)], True)
            tags: list[ImageMark | Mark] = [*part.image_tags, *part.error_tags]
            for tag in tags:
                try:
                    changes = self._tag(image_of(shown, part, tag.image), tag)
                except InputError as error:
                    self.skipped.append(tr("{image}: {reason}", image=tag.image, reason=error))
                else:
                    self.changes |= changes
                    self.tags += bool(changes)
                    self.known_tags += not changes

    def _tag(self, image: int, mark: ImageMark | Mark) -> dict[StoredMark, bool]:
        """No changes if I have it too."""
        tag, rulings = validate.tag(mark.tag), self._rulings
        if isinstance(mark, ImageMark):
            known = tag in rulings.image_tags and rulings.image_tags[tag][image]
            return {} if known else rulings.on_images([image], True, tag)
        name, shape = (
            class_of(self._recorder, self._shown, mark.subject),
            mark.shape.shape if mark.shape else None,
        )
        tagged, target = rulings.tagged(tag), self._shown.grouping.targets([name])[0]
        if tagged.find(image, target or name, mark.box, shape, REPLACE_IOU):
            return {}
        return tagged.put([(image, replace(tagged.mark(image, name, mark.box, shape=shape), tag=tag))])
