"""Random search for a system's settings, each trial scored by cross-validation."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any

import optuna
from matplotlib import pyplot
from matplotlib.figure import Figure
from optuna.distributions import BaseDistribution, CategoricalDistribution, FloatDistribution, IntDistribution
from optuna.visualization.matplotlib import plot_optimization_history, plot_param_importances
from sklearn.model_selection import GroupKFold

from shelftalk.catalog.split import group
from shelftalk.errors import InputError
from shelftalk.settings import Settings
from shelftalk.system import Job, Range, Space, System, Task

optuna.logging.set_verbosity(optuna.logging.ERROR)


def draw_trials(space: Space, count: int, seed: int) -> list[dict[str, Any]]:
    """All at once: a sampler that is resumed starts over, and would repeat itself. A longer list begins alike."""
    study = optuna.create_study(sampler=optuna.samplers.RandomSampler(seed))
    return [study.ask(_distributions(space)).params for _ in range(count)]


def cross_validate(task: Task, kind: type[System], settings: Settings, job: Job, folds: int) -> list[float]:
    """The main metric on each fold of the training rows. A product's rows stay in one fold."""
    groups = [group(item) for item in job.train]
    if len(set(groups)) < folds:
        raise InputError(f"a search needs {folds} products on the train side, and there are {len(set(groups))}")
    scores = []
    for inside, outside in GroupKFold(folds, shuffle=True, random_state=job.seed).split(groups, groups=groups):
        system = kind.fit(replace(job, train=[job.train[at] for at in inside]), settings)
        held_out = [job.train[at] for at in outside]
        found = task.score(held_out, task.serve(held_out, system.predict(held_out), job.lexicon), job.lexicon)
        scores.append(task.summarize({name: fmean(values) for name, values in found.items()})[task.main_metric])
    return scores


def plots(space: Space, trials: Sequence[Mapping[str, Any]], scores: Sequence[float], metric: str) -> dict[str, Figure]:
    study = optuna.create_study(direction="maximize")
    for values, score in zip(trials, scores, strict=True):
        study.add_trial(
            optuna.trial.create_trial(params=dict(values), distributions=_distributions(space), value=score)
        )
    pyplot.switch_backend("agg")  # there may be no screen
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Optuna calls these experimental
        axes = {"history": plot_optimization_history(study, target_name=metric)}
        if len(set(scores)) > 1:
            evaluator = optuna.importance.FanovaImportanceEvaluator(seed=0)
            axes["importances"] = plot_param_importances(study, evaluator, target_name=metric)
    pyplot.close("all")
    return {name: each.figure for name, each in axes.items() if isinstance(each.figure, Figure)}


def _distributions(space: Space) -> dict[str, BaseDistribution]:
    def one(values: Range | list[Any]) -> BaseDistribution:
        if not isinstance(values, Range):
            return CategoricalDistribution(values)
        if isinstance(values.low, int) and isinstance(values.high, int):
            return IntDistribution(values.low, values.high, values.log)
        return FloatDistribution(*values)

    return {name: one(values) for name, values in space.items()}
