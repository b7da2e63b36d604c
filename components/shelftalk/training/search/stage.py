"""A search from its start to its best trial. Every finished trial is kept, so a search that is killed goes on."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from shelftalk.common.errors import InputError
from shelftalk.common.futures import Future
from shelftalk.common.progress import NoLogger, Progress, tell
from shelftalk.core.system import Space
from shelftalk.core.task import Task
from shelftalk.data.bundled import Bundled
from shelftalk.data.dataset import Dataset
from shelftalk.data.model_labels import count_model_labels
from shelftalk.nn.training.setup import TrainingSetup
from shelftalk.storage.files import digest
from shelftalk.tasks.table import TASKS
from shelftalk.text.lexicon import Lexicon
from shelftalk.training.context import RunContext
from shelftalk.training.keys import examples_digest, trial_code
from shelftalk.training.runner import Runner
from shelftalk.training.search.study import Study, draw_trials
from shelftalk.training.search.trials import Trial, cross_validate
from shelftalk.training.settings import TrainingSettings
from shelftalk.training.sides import load_sides, make_job

_DEPENDS_ON = {"seed", "hardware", "folds"}


@dataclass(frozen=True)
class SearchResult:
    system: str
    trials: int
    score: float
    values: dict[str, Any]  # of the best trial
    run_id: str


@dataclass(frozen=True)
class _Search:
    task_name: str
    system: str
    dataset: Dataset
    lexicon: Lexicon
    space: Space
    fixed: dict[str, Any]  # the system's other settings
    count: int  # of trials
    key: str  # without the count, so that a longer search reuses the trials of a shorter one

    @property
    def result_key(self) -> str:
        return digest(self.key, self.count)


def search_systems(runner: Runner, task: Task, dataset: Dataset, named: Sequence[str]) -> list[SearchResult]:
    labelled = dataset.labelled(task.label)
    if not labelled["train"] or not labelled["val"]:
        raise InputError(f"a search needs rows with a {task.label} label on both the train and val sides")
    examples = task.examples(labelled["train"]) + task.examples(labelled["val"])
    if model_labelled := count_model_labels(examples, task.label).in_words("labels"):
        runner.context.run.tag("model_labelled", model_labelled)
    results = [_search(runner, task, name, dataset) for name in runner.context.settings.searchable(task, named)]
    # A reused search has no child in this run, and still shows its score.
    runner.context.run.log_metrics({f"{found.system}_best_cv_{task.metrics.main}": found.score for found in results})
    return results


def search_if_needed(runner: Runner, task: Task, name: str, dataset: Dataset) -> SearchResult | None:
    return _search(runner, task, name, dataset) if runner.context.settings.searched_settings(task, name) else None


def _search(runner: Runner, task: Task, name: str, dataset: Dataset) -> SearchResult:
    context = runner.context
    search = _describe(context.settings, task, name, dataset)
    if stage := context.workspace.stages.finished("search", search.result_key):
        tell(f"Reusing the search for {name}")
        return SearchResult(**stage.result)

    tell(f"Searching {name}: {search.count} trials of {context.settings.folds} folds")
    study = Study(context.workspace, f"{name}-{search.key}", search.space)
    finished = study.finished()
    drawn = dict(enumerate(draw_trials(search.space, search.count, context.settings.seed), start=1))
    missing = {
        number: runner.submit(f"{name} trial {number}", run_trial, search, values)
        for number, values in drawn.items()
        if number not in finished
    }
    return runner.run(f"search {name}", search_settings, search, study, drawn, missing)


def _describe(settings: TrainingSettings, task: Task, name: str, dataset: Dataset) -> _Search:
    space = {key: task.system(name).space[key] for key in settings.searched_settings(task, name)}
    own = settings.system_settings(task, name).model_dump()
    count = own.pop("trials")
    fixed = {key: value for key, value in own.items() if key not in space}
    labelled = dataset.labelled(task.label)
    examples = [examples_digest(task, labelled[side]) for side in ("train", "val")]
    key = digest(name, fixed, settings.model_dump(include=_DEPENDS_ON), examples, trial_code(task, name))
    return _Search(task.name, name, dataset, settings.lexicon(task), space, fixed, count, key)


def run_trial(context: RunContext, search: _Search, values: Mapping[str, Any]) -> Trial:
    settings = context.settings
    task = TASKS[search.task_name]
    kind = task.system(search.system)
    setup = TrainingSetup(settings.hardware, settings.seed, NoLogger())
    job = make_job(task, load_sides(task, search.dataset, Bundled()), setup, search.lexicon, settings.encoder)
    return cross_validate(task, kind, kind.settings_type.parse({**search.fixed, **values}), job, settings.folds)


def search_settings(
    context: RunContext,
    search: _Search,
    study: Study,
    drawn: Mapping[int, dict[str, Any]],
    missing: Mapping[int, Future[Trial]],
) -> SearchResult:
    """Waits for the missing trials, and records each as it ends."""
    name = search.system
    metric = f"cv_{TASKS[search.task_name].metrics.main}"
    trials = study.finished()
    scores: dict[int, float] = {}
    progress = Progress("trial", search.count)
    # Runs go by key, so that a resumed search has one run, and one child for each trial.
    with context.tracker.start(f"search {name}", context.run_id, search.key) as parent:
        parent.log_settings({"searched": name, **search.fixed, **context.settings.model_dump(include=_DEPENDS_ON)})
        for number, values in drawn.items():
            if number in missing:
                trials[number] = missing[number].result()
                study.add(number, values, trials[number])
            with context.tracker.start(f"{name} trial {number}", parent.id, digest(search.key, number)) as run:
                run.log_settings({"searched": name, **values})
                run.log_metrics(_metrics_of(trials[number], metric))
            scores[number] = trials[number].score
            progress.reached(number, f", best {max(scores.values()):.1f}")
        best = max(scores, key=scores.__getitem__)
        parent.log_metrics({f"best_{metric}": scores[best], "trials": search.count}, search.count)
        for plot, figure in study.plots(metric).items():
            parent.log_figure(plot, figure)
    found = SearchResult(name, search.count, scores[best], drawn[best], parent.id)
    context.workspace.stages.run("search", search.result_key, lambda _: asdict(found), share=True)
    return found


def _metrics_of(trial: Trial, metric: str) -> dict[str, float]:
    folds = {f"{metric}_fold_{fold}": score for fold, score in enumerate(trial.folds, start=1)}
    return {metric: trial.score, **folds, "seconds": trial.seconds}
