"""Where the window was left. Looking writes nothing into a dataset, so this starts in the user's folder."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from reviewer.core.errors import InputError
from reviewer.core.files import write_whole
from reviewer.review.store.database import Store
from reviewer.review.store.records import from_json, to_json


def recall_view(store: Store) -> dict[str, Any]:
    """The view that was kept before there was a store."""
    try:
        return dict(from_json(_personal(store).read_text(encoding="utf-8"), dict[str, Any]))
    except (OSError, ValueError, msgspec.ValidationError):
        return {}


def keep_view(store: Store, view: dict[str, Any]) -> None:
    """A view that cannot be kept is not worth a message."""
    with suppress(InputError, OSError):
        if store.exists:
            with store.writing() as tables:
                tables.set("view", view)
        else:
            store.personal_folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            write_whole(_personal(store), to_json(view), durable=False)


def _personal(store: Store) -> Path:
    return store.personal_folder / store.path.with_suffix(".view.json").name
