"""One system's way from data to a scored, registered version. The same for every task and system."""

from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from prefect import task as prefect_task
from prefect.cache_policies import NO_CACHE

from shelftalk.catalog.sides import Dataset
from shelftalk.catalog.snapshot import Rows
from shelftalk.evaluation.report import evaluate_model
from shelftalk.files import code_version, digest
from shelftalk.fitting import fit, refuse_collapsed
from shelftalk.model import Model
from shelftalk.progress import tell
from shelftalk.registry.packaging import MODEL_FOLDER
from shelftalk.registry.tracking import Run
from shelftalk.registry.versions import Registry, Version
from shelftalk.settings import Settings
from shelftalk.system import Job, Task
from shelftalk.tasks import TASKS
from shelftalk_flows.config import Config
from shelftalk_flows.context import Context
from shelftalk_flows.keys import lessons_digest, rows_digest, task_code
from shelftalk_flows.pretrain import Encoder, base_encoder
from shelftalk_flows.search import search_system

_EXAMPLES = 6


@dataclass(frozen=True)
class Trained:
    system: str
    version: int
    run_id: str
    metrics: dict[str, float]  # names start with the side: val_rougeL
    examples: list[dict[str, Any]]


def best_judge(context: Context) -> Version | None:
    registry = Registry(context.tracker, TASKS["quality"])
    aliases = registry.aliases()
    return registry.get(aliases.get("champion", aliases.get("challenger")))


@prefect_task(cache_policy=NO_CACHE, task_run_name="{name}")
def train_system(
    context: Context, task_name: str, name: str, dataset: Dataset, ebert: Encoder | None, start: int | None
) -> Trained:
    """`start` is the version that the system starts from."""
    task, config, workspace = TASKS[task_name], context.config, context.workspace
    kind, settings, lexicon = task.system(name), config.system_settings(task, name), config.lexicon(task)
    registry = Registry(context.tracker, task)
    sides = dataset.labelled(task.label)
    scored = {side: sides[side] for side in ("val", "test") if sides[side]}
    learns, found = name not in task.untrained, None
    if config.searched_settings(task, name):
        found = search_system(context, task_name, name, dataset)
        settings = kind.settings_type.parse(settings.model_dump() | found.values)

    lessons = {side: lessons_digest(task, rows) for side, rows in sides.items()}
    depends: dict[str, Any] = {"system": name, **settings.model_dump(), "words_digest": digest(lexicon.model_dump())}
    if learns:
        depends |= config.model_dump(include={"seed", "hardware"})
    encoder = ebert if kind.uses_ebert else base_encoder(config) if kind.uses_bert else None
    if encoder:
        depends["encoder_digest"] = encoder.identity
    # By their fields in a job.
    others = {"judge": best_judge(context) if kind.uses_judge else None, "start": registry.get(start)}
    for role, other in others.items():
        depends |= {role: other.name, f"{role}_digest": other.digest} if other else {}
    model_key = digest(depends, [lessons["train"], lessons["val"]] if learns else [], task_code(task))
    tested = {
        side: rows_digest(rows, ("id", "category", "true_brand")) + lessons[side] for side, rows in scored.items()
    }
    if version := registry.find(model_key):
        registry.set_dataset(version, dataset)  # a review then draws from today's products

    def score_key() -> str:
        # The version's run is in it, so that nothing is reused from a registry that has since been emptied.
        return digest(model_key, tested, version and version.run_id, code_version("evaluation"))

    if version and (stage := workspace.finished("score", score_key())):
        tell(f"Reusing {name}, version {version.number}")
        return Trained(**stage.result)

    with context.child(name) as run:
        run.log_settings({**depends, "encoder": config.encoder if encoder else "none"})
        for side, rows in sides.items():
            if rows:
                run.log_data(side, lessons[side], getattr(dataset, side, None) or dataset.data)
        if version is None:
            job = context.job(task, sides, encoder.location if encoder else "", run)
            folders: dict[str, Any] = {role: other.folder for role, other in others.items() if other}
            with workspace.checkpoint(name, model_key) as checkpoint:
                job = replace(job, checkpoint=checkpoint, **folders)
                fitted = workspace.stage(name, model_key, partial(_fit, task, name, job, settings, config))
            version = registry.register(run, fitted.folder / MODEL_FOLDER, name, model_key, dataset)
        run.tag("version", version.number)
        if found:
            run.tag("search", found.run_id)
        # What is scored is the registered version, loaded as a user would load it.
        trained = Trained(name, version.number, run.id, *_score(registry.load(version), scored, run))
    workspace.stage("score", score_key(), lambda _: asdict(trained))
    return trained


def _fit(task: Task, name: str, job: Job, settings: Settings, config: Config, folder: Path) -> dict[str, Any]:
    learns = name not in task.untrained
    tell(f"Training {name}" if learns else f"Packaging {name}, which needs no training")
    system = fit(task.system(name), job, settings)
    if learns and config.refuse_collapsed:
        refuse_collapsed(task, system, job)
    Model(task, name, system, settings, job.lexicon).save(folder / MODEL_FOLDER)
    return {}


def _score(model: Model, sides: dict[str, Rows], run: Run) -> tuple[dict[str, float], list[dict[str, Any]]]:
    """The metrics of every side, and a few titles of the first."""
    metrics: dict[str, float] = {}
    examples: list[Any] = []
    for side, rows in sides.items():
        report = evaluate_model(model, model.task.examples(rows))
        metrics |= run.log_report(side, report) | {f"{side}_{name}": end for name, end in report.bounds().items()}
        some = report.titles.sort_index().sample(min(_EXAMPLES, len(report.titles)), random_state=0)
        examples = examples or some.filter([*model.task.shown, "output", "issues"]).to_dict("records")
    return metrics, examples
