"""What a search needs of Optuna: drawing its trials, storing them, and plotting them."""

import warnings
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import optuna
from matplotlib import pyplot
from matplotlib.figure import Figure
from optuna.distributions import BaseDistribution, CategoricalDistribution, FloatDistribution, IntDistribution
from optuna.storages import RDBStorage
from optuna.trial import create_trial
from optuna.visualization.matplotlib import plot_optimization_history, plot_param_importances
from sqlalchemy import NullPool

from shelftalk.core.system import Range, Space
from shelftalk.storage.files import atomic_write
from shelftalk.storage.workspace import Workspace
from shelftalk.training.search.trials import Trial

optuna.logging.set_verbosity(optuna.logging.ERROR)


def draw_trials(space: Space, count: int, seed: int) -> list[dict[str, Any]]:
    """The settings of every trial. With a larger `count`, the list starts with the same ones.

    They are drawn all at once, because a sampler that is resumed starts over and would repeat its trials.
    """
    study = optuna.create_study(sampler=optuna.samplers.RandomSampler(seed))
    return [study.ask(_distributions(space)).params for _ in range(count)]


class Study:
    """The finished trials of one search, in Optuna's storage, so that a stopped search can be resumed."""

    def __init__(self, workspace: Workspace, name: str, space: Space) -> None:
        with workspace.lock("optuna"):
            self._study = optuna.create_study(
                storage=_open_storage(workspace), study_name=name, direction="maximize", load_if_exists=True
            )
        self._distributions = _distributions(space)

    def finished(self) -> dict[int, Trial]:
        """By their numbers."""
        return {each.user_attrs["number"]: Trial(*each.user_attrs["result"]) for each in self._study.trials}

    def add(self, number: int, values: Mapping[str, Any], trial: Trial) -> None:
        notes = {"number": number, "result": trial}
        self._study.add_trial(
            create_trial(params=dict(values), distributions=self._distributions, value=trial.score, user_attrs=notes)
        )

    def plots(self, metric: str) -> dict[str, Figure]:
        pyplot.switch_backend("agg")  # there may be no screen
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Optuna calls these experimental
            axes = {"history": plot_optimization_history(self._study, target_name=metric)}
            if len({each.value for each in self._study.trials}) > 1:
                evaluator = optuna.importance.FanovaImportanceEvaluator(seed=0)
                axes["importances"] = plot_param_importances(self._study, evaluator, target_name=metric)
        pyplot.close("all")
        return {name: each.figure for name, each in axes.items() if isinstance(each.figure, Figure)}


class StoredTrial(NamedTuple):
    study: str
    space: Space
    number: int
    values: dict[str, Any]
    result: Trial


def stored_trials(workspace: Workspace) -> Iterator[StoredTrial]:
    """Those of every search."""
    if not workspace.has("optuna"):
        return
    with workspace.lock("optuna"):
        storage = _open_storage(workspace)
    for name in optuna.get_all_study_names(storage):
        for each in optuna.load_study(study_name=name, storage=storage).trials:
            space = {setting: _values(distribution) for setting, distribution in each.distributions.items()}
            yield StoredTrial(name, space, each.user_attrs["number"], each.params, Trial(*each.user_attrs["result"]))


def _open_storage(workspace: Workspace) -> RDBStorage:
    """Call it under the workspace's lock."""
    if not workspace.has("optuna"):
        # Opening a storage makes its tables, and a kill in the middle would leave a broken file.
        with atomic_write(workspace.file("optuna")) as draft:
            _storage(f"sqlite:///{draft}")
    return _storage(workspace.url("optuna"))


def _storage(url: str) -> RDBStorage:
    return RDBStorage(url, {"poolclass": NullPool})


def _distributions(space: Space) -> dict[str, BaseDistribution]:
    return {name: _distribution(values) for name, values in space.items()}


def _distribution(values: Range | list[Any]) -> BaseDistribution:
    if not isinstance(values, Range):
        return CategoricalDistribution(values)
    if isinstance(values.low, int) and isinstance(values.high, int):
        return IntDistribution(values.low, values.high, values.log)
    return FloatDistribution(values.low, values.high, values.log)


def _values(distribution: BaseDistribution) -> Range | list[Any]:
    if isinstance(distribution, CategoricalDistribution):
        return list(distribution.choices)
    assert isinstance(distribution, IntDistribution | FloatDistribution)
    return Range(distribution.low, distribution.high, distribution.log)
