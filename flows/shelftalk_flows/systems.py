"""One system's way from data to a scored, registered version. The same for every task and system."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from shelftalk.catalog.bundled import Bundled
from shelftalk.catalog.rows import Rows
from shelftalk.catalog.sides import Dataset
from shelftalk.evaluation.report import evaluate_model
from shelftalk.files import code_version, digest
from shelftalk.fitting import fit, refuse_collapsed
from shelftalk.model import Model
from shelftalk.progress import tell
from shelftalk.registry.lookup import MODEL_FOLDER, Version
from shelftalk.registry.tracking import Run
from shelftalk.registry.versions import Registry
from shelftalk.settings import Settings
from shelftalk.system import Job, Task
from shelftalk.tasks import TASKS
from shelftalk.text.lexicon import Lexicon
from shelftalk_flows.config import Config
from shelftalk_flows.context import Context
from shelftalk_flows.keys import lessons_digest, rows_digest, task_code
from shelftalk_flows.pretrain import Encoder, base_encoder
from shelftalk_flows.search import Found, search_system

_EXAMPLES = 6
BUNDLED = "bundled"  # where such rows are from, in MLflow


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


@dataclass(frozen=True)
class _Plan:
    """All that a worker cannot look up itself, or that must not change if it is lost and another starts over."""

    task: str
    system: str
    dataset: Dataset
    bundled: Bundled
    lexicon: Lexicon
    encoder: Encoder | None
    others: dict[str, Version]  # by their fields in a job
    found: Found | None


def begin_system(
    context: Context,
    task: Task,
    name: str,
    dataset: Dataset,
    bundled: Bundled,
    ebert: Encoder | None,
    start: int | None,
) -> Callable[[], Trained]:
    """Gives the way to wait for it. `start` is the version that the system starts from."""
    kind, config = task.system(name), context.config
    found = search_system(context, task.name, name, dataset) if config.searched_settings(task, name) else None
    encoder = ebert if kind.uses_ebert else base_encoder(context) if kind.uses_bert else None
    judge = best_judge(context) if kind.uses_judge else None
    others = {"judge": judge, "start": Registry(context.tracker, task).get(start)}
    versions = {role: version for role, version in others.items() if version}
    if not kind.uses_bundled:
        bundled = replace(bundled, train=[])  # it is still validated on the same rows as the other systems
    plan = _Plan(task.name, name, dataset, bundled, config.lexicon(task), encoder, versions, found)
    return context.begin(name, partial(_train, plan))


def _train(plan: _Plan, context: Context) -> Trained:
    task, name, dataset, encoder, found = TASKS[plan.task], plan.system, plan.dataset, plan.encoder, plan.found
    config, stages, registry = context.config, context.workspace.stages, Registry(context.tracker, task)
    settings, learns = config.system_settings(task, name), name not in task.untrained
    if found:
        settings = settings.parse(settings.model_dump() | found.values)
    sides, sources = _rows_of(plan)
    scored = {side: sides[side] for side in ("val", "test") if sides[side]}

    lessons = {side: lessons_digest(task, rows) for side, rows in sides.items()}
    depends = {"system": name, **settings.model_dump(), "words_digest": digest(plan.lexicon.model_dump())}
    if learns:
        depends |= config.model_dump(include={"seed", "hardware"})
    if encoder:
        depends["encoder_digest"] = encoder.identity
    for role, other in plan.others.items():
        depends |= {role: other.name, f"{role}_digest": other.digest}
    learned = [lessons[side] for side in ("train", "val", "bundled")] if learns else []
    model_key = digest(depends, learned, task_code(task))
    tested = {
        side: rows_digest(rows, ("id", "category", "true_brand")) + lessons[side] for side, rows in scored.items()
    }
    if version := registry.find(model_key):
        registry.set_latest_dataset(version, dataset)  # a review then draws from today's products

    def score_key() -> str:
        # The version's run is in it, so that nothing is reused from a registry that has since been emptied.
        return digest(model_key, tested, version and version.run_id, code_version("evaluation"))

    if version and (stage := stages.finished("score", score_key())):
        tell(f"Reusing {name}, version {version.number}")
        return Trained(**stage.result)

    with context.child(name, model_key) as run:
        run.log_settings({**depends, "encoder": config.encoder if encoder else "none"})
        for side, rows in sides.items():
            if rows:
                run.log_data(side, lessons[side], sources[side])
        if plan.bundled.val:
            run.tag("validated_on", BUNDLED)
        if version is None:
            job = context.job(task, sides, plan.lexicon, encoder.location(context.workspace) if encoder else "", run)
            folders: dict[str, Any] = {role: registry.folder(other) for role, other in plan.others.items()}
            with stages.checkpoint(name, model_key) as checkpoint:
                job = replace(job, checkpoint=checkpoint, **folders)
                fitted = stages.run(name, model_key, partial(_fit, task, name, job, settings, config))
            version = registry.register(run, fitted.folder / MODEL_FOLDER, name, model_key, dataset)
        run.tag("version", version.number)
        if found:
            run.tag("search", found.run_id)
        # What is scored is the registered version, loaded as a user would load it.
        trained = Trained(name, version.number, run.id, *_score(registry.load(version), scored, run))
    stages.run("score", score_key(), lambda _: asdict(trained), share=True)
    return trained


def _rows_of(plan: _Plan) -> tuple[dict[str, Rows], dict[str, str]]:
    """The labelled rows of each side and the bundled ones to learn from, and where each of those is from."""
    dataset = plan.dataset
    sides = dataset.labelled(TASKS[plan.task].label)
    sources = {side: getattr(dataset, side, None) or dataset.data for side in sides}
    sides["bundled"] = plan.bundled.train
    sources["bundled"] = BUNDLED
    if plan.bundled.val:
        sides["val"] = plan.bundled.val
        sources["val"] = BUNDLED
    return sides, sources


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
