"""The finished trials of searches in a backup. Optuna is slow to import, so that waits until there are any."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from shelftalk.core.system import Range
from shelftalk.lifecycle.backup.layout import PortableRange, PortableSearch, PortableTrial
from shelftalk.storage.workspace import Workspace


def read_searches(workspace: Workspace) -> Iterator[PortableSearch]:
    if not workspace.has("optuna"):
        return
    from shelftalk.training.search.study import stored_trials

    for name, group in groupby(stored_trials(workspace), key=lambda trial: trial.study):
        trials = list(group)
        space = {setting: _as_record(values) for setting, values in trials[0].space.items()}
        records = {
            trial.number: PortableTrial(values=trial.values, folds=trial.result.folds, seconds=trial.result.seconds)
            for trial in trials
        }
        yield PortableSearch(name=name, space=space, trials=records)


def write_search(workspace: Workspace, search: PortableSearch) -> None:
    """A trial that the workspace has already stays."""
    from shelftalk.training.search.study import Study
    from shelftalk.training.search.trials import Trial

    study = Study(workspace, search.name, {setting: _as_values(each) for setting, each in search.space.items()})
    finished = study.finished()
    for number, trial in search.trials.items():
        if number not in finished:
            study.add(number, trial.values, Trial(trial.folds, trial.seconds))


def _as_record(values: Range | list[Any]) -> PortableRange | list[Any]:
    return PortableRange(**values._asdict()) if isinstance(values, Range) else values


def _as_values(record: PortableRange | list[Any]) -> Range | list[Any]:
    return Range(record.low, record.high, record.log) if isinstance(record, PortableRange) else record
