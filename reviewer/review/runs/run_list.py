"""The runs' ids and names, which come back with the runs when a review is resumed."""

from dataclasses import replace
from itertools import count
from pathlib import Path

from reviewer.core.i18n import later, tr
from reviewer.core.notes import Note
from reviewer.core.runs import Run
from reviewer.formats.origin import Origin
from reviewer.review.runs.scoring import KeptRun, Runs
from reviewer.review.store.position import RunRecord, StoredRuns, keep_runs, recall_runs
from reviewer.review.store.records import from_json, to_json


class RunList:
    def __init__(self, runs: Runs, origin: Origin | None) -> None:
        """Without an `origin`, nothing is recalled or kept."""
        self._runs, self._origin = runs, origin
        self._stored = recall_runs(origin) if origin else StoredRuns()
        self._absent = list(self._stored.runs)
        """The stored runs that the review does not have yet."""

    def admit(self, run: Run) -> KeptRun:
        """Append a run. One that was stored gets its id and name back."""
        record = next((r for r in self._absent if (r.source, r.settings) == source_of(run)), None)
        if record:
            self._absent.remove(record)
            kept = KeptRun(replace(run, id=record.id, name=record.name), [], set(record.splits))
        else:
            self._stored.last_id += 1
            kept = KeptRun(replace(run, id=self._stored.last_id, name=self._free_name(run)), [])
        self._runs.kept.append(kept)
        return kept

    def restore(self) -> list[Note]:
        """Append the other stored runs, with no predictions yet. Returns notes on those that have gone."""
        gone = [record for record in self._absent if not Path(record.source).exists()]
        first, empty = not self._runs.kept, self._runs.empty.run
        self._absent = [record for record in self._absent if record not in gone]
        for record in list(self._absent):
            self._runs.assemble(
                self.admit(
                    replace(
                        empty,
                        source=Path(record.source),
                        settings=record.settings,
                        input_options=record.input_options,
                    )
                )
            )
            if first and record.id == self._stored.active:
                self._runs.active = len(self._runs.kept) - 1
        text = later("The run “{name}” is left out, since {path} is no longer there.")
        return [
            Note("run-gone", tr(text, name=record.name, path=record.source), "warning") for record in gone
        ]

    def keep(self) -> None:
        records = [
            RunRecord(
                kept.run.id,
                kept.run.name,
                source,
                sorted(kept.splits),
                settings,
                dict(kept.run.input_options),
            )
            for kept in self._runs.kept
            for source, settings in [source_of(kept.run)]
            if source
        ]
        state = [*records, *self._absent], self._runs.get(None).run.id
        if self._origin and state != (self._stored.runs, self._stored.active):
            self._stored.runs, self._stored.active = state
            keep_runs(self._origin, self._stored)

    def _free_name(self, run: Run) -> str:
        """One model with two settings is two runs, which need two names."""
        taken = {kept.run.name for kept in self._runs.kept if kept.run.source == run.source}
        taken |= {record.name for record in self._absent if record.source == str(run.source)}
        names = (f"{run.name} ({number})" for number in count(2))
        return (
            next(name for name in names if name not in taken)
            if run.settings is not None and run.name in taken
            else run.name
        )


def source_of(run: Run) -> tuple[str, dict[str, object] | None]:
    """Its file and its settings, as JSON gives them back."""
    settings = from_json(to_json(run.settings).decode(), dict[str, object] | None)
    return str(run.source.absolute()) if run.source else "", settings
