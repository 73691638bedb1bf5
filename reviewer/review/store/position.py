"""Where the window was left, and which runs it had. Looking writes nothing into a dataset."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from reviewer.core.errors import InputError
from reviewer.core.files import write_whole
from reviewer.core.runs import Decision
from reviewer.formats.origin import Origin
from reviewer.review.store.paths import personal_folder, short_hash
from reviewer.review.store.records import from_json, to_json
from reviewer.review.store.stores import Stores, Transaction


class RunRecord(msgspec.Struct):
    id: int
    name: str
    source: str
    settings: dict[str, Any] | None
    """A model's; None for saved predictions."""
    splits: tuple[str, ...]
    input_options: dict[str, Any] = {}
    decision: Decision | None = None


class StoredRuns(msgspec.Struct):
    version: int = 1
    last_id: int = 0
    active: int = 0
    """The id of the run that was in front."""
    runs: list[RunRecord] = []


def recall_view(stores: Transaction, origin: Origin) -> dict[str, Any]:
    """The one in the store, else the one that was kept before there was a store."""
    tables = stores.tables.get(origin.store_folder)
    stored = tables and tables.get(f"view {origin.key}", dict[str, Any] | None)
    return dict(stored or _read(_view_file(origin), dict[str, Any]) or {})


def keep_view(stores: Stores, view: dict[str, Any]) -> None:
    """It is kept for every loaded split, since any may be the one that opens next."""
    stored = set()
    with suppress(InputError):  # A view that cannot be kept is not worth a message.
        if stores.exist:
            with stores.writing() as transaction:
                for split, tables in transaction.of_splits():
                    tables.put(f"view {split.origin.key}", view)
                    stored.add(split)
    for split in set(stores.dataset.splits) - stored:
        _write(_view_file(split.origin), view)


def recall_runs(origin: Origin) -> StoredRuns:
    return _read(_runs_file(origin), StoredRuns) or StoredRuns()


def keep_runs(origin: Origin, runs: StoredRuns) -> None:
    """They name this machine's files, so they stay in the user's folder. A later release's are left alone."""
    if runs.version == StoredRuns().version:
        _write(_runs_file(origin), runs)


def _view_file(origin: Origin) -> Path:
    return personal_folder(origin.store_folder) / f"review-{short_hash(origin.key)}.view.json"


def _runs_file(origin: Origin) -> Path:
    """One for all the splits that were found together."""
    key = origin.format if len(origin.splits) > 1 else origin.key
    return personal_folder(origin.root) / f"runs-{short_hash(key)}.json"


def _read(path: Path, kind: Any) -> Any:
    try:
        return from_json(path.read_text(encoding="utf-8"), kind)
    except (OSError, ValueError, msgspec.ValidationError):
        return None


def _write(path: Path, value: object) -> None:
    with suppress(InputError, OSError):
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        write_whole(path, to_json(value), durable=False)
