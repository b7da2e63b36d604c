"""All that one system's version is made from. Its digest says whether that version exists already."""

from dataclasses import dataclass, replace
from typing import Any

from shelftalk.common.settings import Settings
from shelftalk.core.task import Task
from shelftalk.data.bundled import Bundled
from shelftalk.data.dataset import Dataset
from shelftalk.data.model_labels import ModelLabels, count_model_labels
from shelftalk.registry.tracking import Run
from shelftalk.registry.version import Version
from shelftalk.storage.files import digest
from shelftalk.tasks.table import TASKS
from shelftalk.text.lexicon import Lexicon
from shelftalk.training.encoders import Encoder
from shelftalk.training.keys import examples_digest, fitting_code
from shelftalk.training.plan import TrainingPlan
from shelftalk.training.search.stage import SearchResult
from shelftalk.training.settings import TrainingSettings
from shelftalk.training.sides import BUNDLED, Sides, load_sides


@dataclass(frozen=True)
class Recipe:
    task_name: str
    system: str
    values: dict[str, Any]  # its own settings, as plain data: Dask's scheduler cannot import a plug-in's classes
    dataset: Dataset
    bundled: Bundled
    lexicon: Lexicon
    encoder: Encoder | None
    judge: Version | None
    start: Version | None
    search_run_id: str | None  # of the search that found its settings

    @property
    def task(self) -> Task:
        return TASKS[self.task_name]

    @property
    def settings(self) -> Settings:
        return self.task.system(self.system).settings_type.parse(self.values)

    @property
    def learns(self) -> bool:
        return self.system not in self.task.untrained

    def load_sides(self) -> Sides:
        return load_sides(self.task, self.dataset, self.bundled)

    def training_labels(self, sides: Sides) -> ModelLabels:
        """The shop's own and the bundled ones."""
        examples = [*self.task.examples(sides.rows["train"]), *sides.rows[BUNDLED]] if self.learns else []
        return count_model_labels(examples, self.task.label)

    def parameters(self, shared: TrainingSettings) -> dict[str, Any]:
        """All but the data and the code, as MLflow shows it."""
        found = {**self.values, "system": self.system, "words_digest": digest(self.lexicon.model_dump())}
        if self.learns:
            found |= shared.model_dump(include={"seed", "hardware"})
        if self.encoder:
            found["encoder_digest"] = self.encoder.identity
        for role, version in (("judge", self.judge), ("start", self.start)):
            if version:
                found |= {role: version.name, f"{role}_digest": version.digest}
        return found

    def key(self, shared: TrainingSettings, sides: Sides) -> str:
        learned_from = ("train", "val", BUNDLED) if self.learns else ()
        examples = [examples_digest(self.task, sides.rows[side]) for side in learned_from]
        # A plug-in's setting may be called "seed" or "system", and then the parameters hold only one of the two.
        own = (self.system, self.values)
        return digest(own, self.parameters(shared), examples, fitting_code(self.task, self.system))

    def log_to(self, run: Run, shared: TrainingSettings, sides: Sides) -> None:
        run.log_settings({**self.parameters(shared), "encoder": shared.encoder if self.encoder else "none"})
        for side, rows in sides.rows.items():
            if rows:
                run.log_data(side, examples_digest(self.task, rows), sides.sources[side])
        if self.bundled.val:
            run.tag("validated_on", BUNDLED)
        if plugin := self.task.plugin(self.system):
            run.tag("plugin", f"{plugin.distribution} {plugin.version}")
        if self.search_run_id:
            run.tag("search", self.search_run_id)


def make_recipe(
    shared: TrainingSettings,
    plan: TrainingPlan,
    name: str,
    ebert: Encoder | None,
    found: SearchResult | None,
    start: Version | None,
) -> Recipe:
    kind = plan.task.system(name)
    settings = shared.system_settings(plan.task, name)
    if found:
        settings = settings.parse(settings.model_dump() | found.values)
    encoder = None
    if kind.uses_ebert:
        encoder = ebert
    elif kind.uses_bert:
        encoder = plan.encoder
    return Recipe(
        task_name=plan.task_name,
        system=name,
        values=settings.model_dump(),
        dataset=plan.dataset,
        # One that does not learn from them is still validated on the same rows as the other systems.
        bundled=plan.bundled if kind.uses_bundled else replace(plan.bundled, train=[]),
        lexicon=plan.lexicon,
        encoder=encoder,
        judge=plan.judges.get(name),
        start=start,
        search_run_id=found.run_id if found else None,
    )
