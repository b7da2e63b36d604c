"""A random search for each system's settings. Every finished trial is kept, so a search that is killed goes on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from prefect import flow

from shelftalk.catalog.sides import Dataset
from shelftalk.errors import InputError
from shelftalk.files import digest
from shelftalk.progress import Counter, NoLogger, tell
from shelftalk.tasks import TASKS
from shelftalk.text.lexicon import Lexicon
from shelftalk_flows.config import DEFAULT, Setup
from shelftalk_flows.context import Context, flow_run
from shelftalk_flows.ingest import ingest_all
from shelftalk_flows.keys import lessons_digest, task_code

if TYPE_CHECKING:
    from shelftalk.tuning import Trial


@dataclass(frozen=True)
class Found:
    system: str
    trials: int
    score: float
    values: dict[str, Any]  # of the best trial
    run_id: str


def search_system(context: Context, task_name: str, name: str, dataset: Dataset) -> Found:
    task, config, stages = TASKS[task_name], context.config, context.workspace.stages
    kind, base = task.system(name), config.system_settings(task, name).model_dump()
    space = {key: kind.space[key] for key in config.searched_settings(task, name)}
    count, sides = base.pop("trials"), dataset.labelled(task.label)
    fixed = {key: value for key, value in base.items() if key not in space}
    shared = config.model_dump(include={"seed", "hardware", "folds"})
    key = digest(name, fixed, shared, [lessons_digest(task, sides[side]) for side in ("train", "val")], task_code(task))
    if stage := stages.finished("search", digest(key, count)):
        tell(f"Reusing the search for {name}")
        return Found(**stage.result)

    from shelftalk import tuning  # a reused search needs no Optuna

    tell(f"Searching {name}: {count} trials of {config.folds} folds")
    trials, metric = tuning.draw_trials(space, count, config.seed), f"cv_{task.main_metric}"
    study = tuning.Study(context.workspace, f"{name}-{key}", space)
    finished, try_out = study.finished(), partial(_try_out, task_name, name, dataset, config.lexicon(task))
    begun = {
        number: context.begin(f"{name} trial {number}", partial(try_out, fixed | values))
        for number, values in enumerate(trials, start=1)
        if number not in finished
    }
    scores: list[float] = []
    counter = Counter("trial", count)
    # Runs go by key, so that a resumed search has one run, and one child for each trial.
    with context.tracker.start(f"search {name}", context.parent_id, key) as search:
        search.log_settings({"searched": name, **fixed, **shared})
        for number, values in enumerate(trials, start=1):
            if not (trial := finished.get(number)):
                study.add(number, values, trial := begun.pop(number)())
            scores.append(trial.score)
            with context.tracker.start(f"{name} trial {number}", search.id, digest(key, number)) as run:
                run.log_settings({"searched": name, **values})
                folds = {f"{metric}_fold_{fold}": score for fold, score in enumerate(trial.folds, start=1)}
                run.log_metrics({metric: trial.score, **folds, "seconds": trial.seconds})
            counter.reached(number, f", best {max(scores):.1f}")
        search.log_metrics({f"best_{metric}": max(scores), "trials": count}, count)
        for plot, figure in study.plots(metric).items():
            search.log_figure(plot, figure)
    found = Found(name, count, max(scores), trials[scores.index(max(scores))], search.id)
    stages.run("search", digest(key, count), lambda _: vars(found), share=True)
    return found


def _try_out(
    task_name: str, name: str, dataset: Dataset, lexicon: Lexicon, values: dict[str, Any], context: Context
) -> "Trial":
    from shelftalk import tuning

    task, config = TASKS[task_name], context.config
    kind, job = task.system(name), context.job(task, dataset.labelled(task.label), lexicon, config.encoder, NoLogger())
    return tuning.cross_validate(task, kind, kind.settings_type.parse(values), job, config.folds)


@flow(name="search")
def search_flow(data: str, val: str | None = None, systems: Sequence[str] = (), setup: Setup = DEFAULT) -> list[Found]:
    """Finds the best settings of quality systems."""
    task = TASKS["quality"]
    with flow_run("search", setup) as context:
        dataset = ingest_all(context, task.table, data, val)
        if not all(dataset.labelled(task.label)[side] for side in ("train", "val")):
            raise InputError(f"a search needs rows with a {task.label} label on both the train and val sides")
        names = context.config.searchable(task, systems)
        return [search_system(context, task.name, name, dataset) for name in names]
