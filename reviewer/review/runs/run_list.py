"""The runs' ids and names, which come back with the runs when a review is resumed."""

from dataclasses import replace
from itertools import chain, count
from pathlib import Path

from reviewer.core.runs import Run
from reviewer.formats.origin import Origin
from reviewer.review.runs.scoring import KeptRun, Runs, source_of
from reviewer.review.store.position import RunRecord, StoredRuns, keep_runs, recall_runs


class RunList:
    def __init__(self, runs: Runs, origin: Origin | None) -> None:
        """Without an `origin`, nothing is recalled or kept."""
        self._runs, self._origin = runs, origin
        self._stored = recall_runs(origin) if origin else StoredRuns()
        self._absent = list(self._stored.runs)
        """The stored runs that the review does not have yet."""

    def admit(self, run: Run) -> KeptRun:
        """Append a run. One that was stored gets its id and name back."""
        if record := next((r for r in self._absent if (r.source, r.settings) == source_of(run)), None):
            self._absent.remove(record)
            run = replace(run, id=record.id, name=record.name, splits=record.splits)
        else:
            self._stored.last_id += 1
            run = replace(run, id=self._stored.last_id, name=self._free_name(run))
        self._runs.kept.append(kept := KeptRun(run, []))
        return kept

    def restore(self) -> None:
        """Append the other stored runs, with no predictions yet."""
        runs, first = self._runs, not self._runs.kept
        for record in list(self._absent):
            run = replace(runs.empty.run, source=Path(record.source), settings=record.settings)
            runs.assemble(
                self.admit(replace(run, input_options=record.input_options, decision=record.decision))
            )
            if first and record.id == self._stored.active:
                runs.active = len(runs.kept) - 1

    def keep(self) -> None:
        runs = (kept.run for kept in self._runs.kept if kept.run.source)
        records = [
            RunRecord(r.id, r.name, *source_of(r), r.splits, dict(r.input_options), r.decision) for r in runs
        ]
        state = [*records, *self._absent], self._runs.get(None).run.id
        if self._origin and state != (self._stored.runs, self._stored.active):
            self._stored.runs, self._stored.active = state
            keep_runs(self._origin, self._stored)

    def _free_name(self, run: Run) -> str:
        """One model with two settings is two runs, which need two names."""
        taken = {kept.run.name for kept in self._runs.kept if kept.run.source == run.source}
        taken |= {record.name for record in self._absent if record.source == source_of(run)[0]}
        names = chain([run.name], (f"{run.name} ({number})" for number in count(2)))
        return next(name for name in names if run.settings is None or name not in taken)
