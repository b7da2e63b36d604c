"""The stage that turns a system into a registered version. It is the same for every task and system."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from shelftalk.common.progress import tell
from shelftalk.common.settings import Settings
from shelftalk.core.system import Job, System
from shelftalk.nn.settings import Training
from shelftalk.nn.training.setup import TrainingSetup
from shelftalk.registry.environment import plugin_wheels, write_wheels
from shelftalk.registry.tracking import Run
from shelftalk.registry.version import MODEL_FOLDER, Version
from shelftalk.training.context import RunContext
from shelftalk.training.encoders import Encoder
from shelftalk.training.fitting import Fit, fit_model, in_this_process, refuse_collapsed
from shelftalk.training.plan import TrainingPlan
from shelftalk.training.recipe import Recipe, make_recipe
from shelftalk.training.search.stage import SearchResult
from shelftalk.training.sides import Sides, make_job


@dataclass(frozen=True)
class Registered:
    recipe: Recipe
    version: Version


def train_system(
    context: RunContext,
    plan: TrainingPlan,
    name: str,
    ebert: Encoder | None,
    found: SearchResult | None,
    start: Registered | None,
) -> Registered:
    """`found` has the settings of a search, and `start` the system that this one `starts_from`."""
    recipe = make_recipe(context.settings, plan, name, ebert, found, start.version if start else None)
    sides = recipe.load_sides()
    key = recipe.key(context.settings, sides)
    registry = context.registry(plan.task)
    model_labelled = recipe.training_labels(sides).in_words("training labels")
    if version := registry.find(key):
        registry.set_model_labelled(version, model_labelled)
        registry.set_latest_dataset(version, plan.dataset)  # a review then draws from today's products
        return Registered(recipe, version)

    stages = context.workspace.stages
    with context.child_run(name, key) as run:
        recipe.log_to(run, context.settings, sides)
        with stages.checkpoint(name, key) as checkpoint:
            job = _job(context, recipe, sides, run, checkpoint)
            fitted = stages.run(name, key, partial(_fit, recipe, job, context.settings.refuse_collapsed))
        version = registry.register(run, fitted.folder / MODEL_FOLDER, name, key, plan.dataset)
        registry.set_model_labelled(version, model_labelled)
        return Registered(recipe, version)


def _job(context: RunContext, recipe: Recipe, sides: Sides, run: Run, checkpoint: Path) -> Job:
    registry = context.registry(recipe.task)
    setup = TrainingSetup(context.settings.hardware, context.settings.seed, run, checkpoint=checkpoint)
    encoder = recipe.encoder.location(context.workspace) if recipe.encoder else ""
    return replace(
        make_job(recipe.task, sides, setup, recipe.lexicon, encoder),
        judge=registry.folder(recipe.judge) if recipe.judge else None,
        start=registry.folder(recipe.start) if recipe.start else None,
    )


def _fit(recipe: Recipe, job: Job, check_collapse: bool, folder: Path) -> dict[str, Any]:
    name = recipe.system
    tell(f"Training {name}" if recipe.learns else f"Packaging {name}, which needs no training")
    model = fit_model(recipe.task, name, job, recipe.settings, _launcher(recipe.settings))
    if recipe.learns and check_collapse:
        refuse_collapsed(recipe.task, model.system, job)
    model.save(folder / MODEL_FOLDER)
    if plugin := recipe.task.plugin(name):
        write_wheels(plugin_wheels(plugin.distribution), folder / MODEL_FOLDER)
    return {}


def _launcher(settings: Settings) -> Callable[[Fit, Job], System]:
    """A network trains on all the devices."""
    if not any(isinstance(value, Training) for value in vars(settings).values()):
        return in_this_process
    from shelftalk.nn.training.processes import in_processes  # Lightning takes seconds to import

    return in_processes
