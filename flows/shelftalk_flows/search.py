"""A random search for each system's settings. Every finished trial is kept, so a search that is killed goes on."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

from prefect import flow
from prefect import task as prefect_task
from prefect.cache_policies import NO_CACHE

from shelftalk.catalog.sides import Dataset
from shelftalk.errors import InputError
from shelftalk.files import digest
from shelftalk.progress import Counter, NoLogger, tell
from shelftalk.tasks import TASKS
from shelftalk_flows.config import DEFAULT, Setup
from shelftalk_flows.context import Context, flow_run
from shelftalk_flows.ingest import ingest_all
from shelftalk_flows.keys import lessons_digest, task_code


@dataclass(frozen=True)
class Found:
    system: str
    trials: int
    score: float
    values: dict[str, Any]  # of the best trial
    run_id: str


@prefect_task(cache_policy=NO_CACHE, task_run_name="search {name}")
def search_system(context: Context, task_name: str, name: str, dataset: Dataset) -> Found:
    task, config, workspace = TASKS[task_name], context.config, context.workspace
    kind, base = task.system(name), config.system_settings(task, name).model_dump()
    space = {key: kind.space[key] for key in config.searched_settings(task, name)}
    count, sides = base.pop("trials"), dataset.labelled(task.label)
    fixed = {key: value for key, value in base.items() if key not in space}
    shared = config.model_dump(include={"seed", "hardware", "folds"})
    key = digest(name, fixed, shared, [lessons_digest(task, sides[side]) for side in ("train", "val")], task_code(task))
    if stage := workspace.finished("search", digest(key, count)):
        tell(f"Reusing the search for {name}")
        return Found(**stage.result)

    from shelftalk import tuning  # a reused search needs no Optuna

    job = context.job(task, sides, config.encoder, NoLogger())

    def try_out(values: dict[str, Any], _: Path) -> dict[str, Any]:
        started = time.monotonic()
        scores = tuning.cross_validate(task, kind, kind.settings_type.parse(fixed | values), job, config.folds)
        return {"folds": scores, "seconds": time.monotonic() - started}

    tell(f"Searching {name}: {count} trials of {config.folds} folds")
    trials, metric = tuning.draw_trials(space, count, config.seed), f"cv_{task.main_metric}"
    scores: list[float] = []
    counter = Counter("trial", count)
    # Runs go by key, so that a resumed search has one run, and one child for each trial.
    with context.tracker.start(f"search {name}", context.parent_id, key) as search:
        search.log_settings({"searched": name, **fixed, **shared})
        for number, values in enumerate(trials, start=1):
            result = workspace.stage("trial", digest(key, values), partial(try_out, values)).result
            scores.append(fmean(result["folds"]))
            with context.tracker.start(f"{name} trial {number}", search.id, digest(key, number)) as run:
                run.log_settings({"searched": name, **values})
                folds = {f"{metric}_fold_{fold}": score for fold, score in enumerate(result["folds"], start=1)}
                run.log_metrics({metric: scores[-1], **folds, "seconds": result["seconds"]})
            counter.reached(number, f", best {max(scores):.1f}")
        search.log_metrics({f"best_{metric}": max(scores), "trials": count}, count)
        for plot, figure in tuning.plots(space, trials, scores, metric).items():
            search.log_figure(plot, figure)
    found = Found(name, count, max(scores), trials[scores.index(max(scores))], search.id)
    workspace.stage("search", digest(key, count), lambda _: vars(found))
    return found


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
