"""Work on these labels that this review does not show, and how to get back to it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.core.notes import Note
from reviewer.formats.dataset import Dataset, Grouping
from reviewer.review.edits.recorder import unsaved_by_file
from reviewer.review.store.database import Store
from reviewer.review.store.schema import Contents


def work_elsewhere(dataset: Dataset, store: Store, contents: Contents) -> list[Note]:
    texts = [*_under_other_groupings(dataset, store.grouping, contents)]
    for name in store.neighbours():
        with suppress(InputError):  # A store that cannot be read is reported when its own labels are opened.
            texts += _in_another_store(dataset, name)
    with suppress(InputError):
        texts += _with_the_original(dataset)
    return [Note("work-elsewhere", text, "warning") for text in texts]


def _under_other_groupings(dataset: Dataset, own: Grouping, contents: Contents) -> Iterator[str]:
    for grouping in contents.groupings:
        if grouping != own and (count := _unsaved(Store(dataset, grouping))):
            if grouping:
                yield tr(
                    "Unsaved edits made with other classes merged or hidden are kept, and not shown: {n}. "
                    "To get them back, open the dataset with {options}.",
                    n=count,
                    options=_options(grouping),
                )
            else:
                yield tr(
                    "Unsaved edits made before classes were merged or hidden are kept, and not shown: {n}. "
                    "To get them back, open the dataset with no class merged or hidden.",
                    n=count,
                )
    regrouped = {name for grouping in (own, *contents.groupings) for pair in grouping for name in pair}
    gone = regrouped - set(dataset.labels.classes)
    if names := [mark.subject for mark in contents.verdicts if mark.subject in gone]:
        yield tr(
            "Verdicts are kept, and shown again when their class is: {n} ({names}).",
            n=len(names),
            names=", ".join(sorted(set(names))),
        )


def _in_another_store(dataset: Dataset, name: str) -> Iterator[str]:
    """Another split's store is of no concern, unless it has work on these images in these files."""
    store = Store(dataset, name=name)
    (form, place), (own_form, own_place) = _parts(store.dataset_key()), _parts(dataset.key)
    renamed = place != own_place and not (dataset.store_folder / place).exists()
    if form != own_form or not (renamed or place == own_place):
        return
    contents, index = store.read(), dataset.images.index
    histories = [Store(dataset, grouping, name).read() for grouping in contents.groupings]
    edits = sum(
        count
        for history in histories
        for key, count in unsaved_by_file(history).items()
        if history.files[key].image in index
    )
    ruled = [*(mark.image for mark in (*contents.verdicts, *contents.dismissals)), *contents.reviewed]
    marks = sum(image in index for image in ruled)
    if not (edits or marks) or (renamed and _awaits_first_save(histories)):
        return
    fields = {"edits": edits, "marks": marks, "path": store.path}
    if renamed:
        yield tr(
            "The review of {old}, which is no longer here, is kept in {path} (unsaved edits: {edits}, "
            "verdicts and marks: {marks}). If that is now {new}, give it its old name to get them back.",
            old=place,
            new=own_place,
            **fields,
        )
    else:
        yield tr(
            "These images were also reviewed as part of another split or list, and that is kept in {path} "
            "(unsaved edits: {edits}, verdicts and marks: {marks}). Open them that way to get it back.",
            **fields,
        )


def _with_the_original(dataset: Dataset) -> Iterator[str]:
    """The review of the data that a copy's configuration names may have been made through the copy."""
    named = Path(dataset.origin.bypassed)
    for folder in (named, *named.parents[:3]) if dataset.origin.bypassed else ():
        original = replace(dataset, origin=replace(dataset.origin, store_folder=str(folder)))
        if folder != dataset.store_folder and (store := Store(original)).exists:
            contents = store.read()
            stores = [Store(original, grouping) for grouping in contents.groupings]
            yield tr(
                "The original of this copy has a review of its own (saved edits: {saved}, unsaved edits: "
                "{edits}, verdicts and marks: {marks}). Open {path} to go on with it, or to export it and "
                "merge it into this one.",
                saved=sum(len(file.saved) for other in stores for file in other.read().files.values()),
                edits=sum(map(_unsaved, stores)),
                marks=len(contents.verdicts) + len(contents.dismissals) + len(contents.reviewed),
                path=next((p for p in (folder, folder.parent) if _configured(p, dataset)), folder),
            )
            return


def _configured(folder: Path, dataset: Dataset) -> bool:
    """Whether a folder has the copy's class list, so that opening it gives the same review."""
    return (folder / Path(dataset.origin.class_file).name).is_file()


def _awaits_first_save(histories: list[Contents]) -> bool:
    """The label folder of a split of photos does not exist until then."""
    files = [file for history in histories for file in history.files.values()]
    return bool(files) and all(file.key and file.saved_hash is None for file in files)


def _unsaved(store: Store) -> int:
    return sum(unsaved_by_file(store.read()).values())


def _parts(key: str) -> tuple[str, str]:
    """The format, and the label file or folder."""
    form, _, rest = key.partition("|")
    return form, rest.partition("|")[0]


def _options(grouping: Grouping) -> str:
    return " ".join(
        f'--hide "{name}"' if target is None else f'--merge "{name}={target}"' for name, target in grouping
    )
