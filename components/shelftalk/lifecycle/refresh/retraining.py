"""One task's retraining in a refresh: from its reasons to a challenger with a review round."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from shelftalk.common.errors import InputError
from shelftalk.common.progress import tell
from shelftalk.core.task import Task
from shelftalk.data.dataset import Dataset
from shelftalk.data.rows import CATALOG, DESCRIPTIONS, Rows, Table
from shelftalk.data.snapshot import take_snapshot
from shelftalk.lifecycle.gate.history import Champions
from shelftalk.lifecycle.gate.opening import BeingRatedError, open_review
from shelftalk.lifecycle.loading.references import load_pins
from shelftalk.lifecycle.pinned_labels import add_pins
from shelftalk.lifecycle.refresh.drift import Unseen, find_unseen
from shelftalk.lifecycle.refresh.examples import count_new, earlier_labels, join, labelled_in
from shelftalk.lifecycle.refresh.products import rows_of, sample_of, some_of
from shelftalk.lifecycle.refresh.publishing import Published
from shelftalk.lifecycle.refresh.reasons import Signs, find_reasons
from shelftalk.lifecycle.refresh.state import RefreshState
from shelftalk.lifecycle.refresh.teaching import Taught, label_drifted, share_of_budget
from shelftalk.lifecycle.review.rounds import last_round
from shelftalk.lifecycle.settings import LifecycleSettings
from shelftalk.registry.client import Registry
from shelftalk.storage.s3 import Place
from shelftalk.training.context import RunContext
from shelftalk.training.outcome import Outcome
from shelftalk.training.runner import Runner

# Products. These keep a retraining's memory the same for a catalog of any size.
TO_DRAW_FROM = 5_000
_TO_PRETRAIN_ON = 20_000
_FEWEST_TO_PRETRAIN = 100


@dataclass(frozen=True)
class Evidence:
    """What today's snapshot shows beside the last training."""

    labelled: Rows
    signs: Signs


class Retraining:
    """The state is saved around each step, so the next refresh takes up one that failed or was stopped."""

    def __init__(
        self,
        runner: Runner,
        settings: LifecycleSettings,
        state: RefreshState,
        task: Task,
        snapshots: Mapping[Table, Place],
    ) -> None:
        self._runner = runner
        self._settings = settings
        self._state = state
        self._task = task
        self._own = state.tasks[task.name]
        self._snapshot = snapshots[task.table]
        self._catalog = snapshots.get(CATALOG)
        self._teacher_budget = share_of_budget(settings.teacher, task.table, snapshots)
        self._champions = Champions(task, runner.context.workspace)
        self._earlier = _datasets_in_use(self._champions.registry)
        self.report: list[str] = []
        self.outcome: Outcome | None = None

    def run(self, published: Published | None) -> None:
        """`published` are today's titles, if the task has any."""
        own = self._own
        name = self._task.name
        evidence = self._runner.run(f"look for reasons to retrain {name}", self.look_for_reasons, published)
        signs = evidence.signs
        reasons, drifted = find_reasons(signs, self._settings.refresh.triggers)
        own.reasons = reasons or own.reasons
        own.drifted = some_of(drifted, _TO_PRETRAIN_ON) or own.drifted
        own.to_label = some_of([*own.to_label, *drifted], _TO_PRETRAIN_ON) if self._teacher_budget else []
        self._state.save()
        taught = self._ask_the_teacher(evidence)
        if taught.new_labels and not own.reasons:  # the teacher was down on the day of the drift
            own.reasons = [f"{taught.new_labels:,} new labels from the teacher"]
        if own.reasons:
            self._train(evidence, taught, published)
        else:
            unseen = f", {len(signs.unseen.products):,} products with unseen words or brands" if published else ""
            self.report.append(f"No reason to retrain {name}: {signs.labels:,} new labels{unseen}")
        if not own.reasons and not taught.is_unfinished:
            own.to_label = []
        if own.unreviewed and not own.reasons:
            self._runner.run(f"open a {name} round", self.open_round, own.unreviewed)
        self._state.save()

    def look_for_reasons(self, context: RunContext, published: Published | None) -> Evidence:
        labelled = labelled_in(self._snapshot, self._task)
        labels, corrections = count_new(self._task, labelled, self._earlier, load_pins(self._task, context.workspace))
        if published is None:
            return Evidence(labelled, Signs(labels, corrections))
        baseline = self._state.snapshot(self._own.baseline)
        unseen = Unseen()
        if baseline is None:
            self._own.baseline = self._snapshot.name
        elif baseline != self._snapshot:
            unseen = find_unseen(self._snapshot, [baseline, *(dataset.data for dataset in self._earlier)])
        written = published.written
        return Evidence(
            labelled, Signs(labels, corrections, written.usable, unseen, written.fallbacks, self._own.fallback)
        )

    def _ask_the_teacher(self, evidence: Evidence) -> Taught:
        drifted = rows_of(self._snapshot, self._own.to_label) if self._own.to_label else []
        if not drifted:
            return Taught()
        task = self._task
        rows = join(task, [evidence.labelled, *self._earlier_labels(), drifted])
        name = f"label drifted {task.name} products"
        taught = self._runner.run(name, label_drifted, self._settings.teacher, task, rows, self._teacher_budget)
        self.report += taught.report
        return taught

    def _earlier_labels(self) -> list[Rows]:
        return [earlier_labels(dataset, self._task) for dataset in self._earlier]

    def _train(self, evidence: Evidence, taught: Taught, published: Published | None) -> None:
        from shelftalk.training.pipeline import train_task  # takes seconds to import, and most refreshes train nothing

        task = self._task
        why = "; ".join(self._own.reasons)
        self.report.append(f"Retraining {task.name}, because of {why}")
        tell(self.report[-1])
        self._runner.context.run.tag(f"{task.name}_retrained_for", why)
        dataset = self._runner.run(f"gather {task.name} examples", self.gather_examples, evidence, taught)
        try:
            self.outcome = train_task(self._runner, task, dataset, catalog=self._to_pretrain_on())
        except InputError as error:
            self.outcome = Outcome(task.name, [], None, {task.name: error})

        self.report += [f"  {name} failed: {error}" for name, error in self.outcome.failures.items()]
        best = self.outcome.challenger
        if self.outcome.failures or best is None:
            self.report.append("  The next refresh tries again")
            return
        self.report.append(f"  The challenger is {best.system}:{best.version}")
        self.report += [f"  {sentence}" for sentence in self.outcome.losses]
        self._own.reasons = []
        self._own.unreviewed = best.version
        if published:
            self._own.baseline = self._snapshot.name
            self._own.fallback = published.written.fallback_share
        self._state.save()

    def gather_examples(self, context: RunContext, evidence: Evidence, taught: Taught) -> Dataset:
        labelled = [evidence.labelled, *self._earlier_labels(), taught.rows]
        # With a sample of today's products, for a round that somebody opens by hand.
        rows = join(self._task, [*labelled, sample_of(self._snapshot, TO_DRAW_FROM)])
        return add_pins(context, self._task, self._dataset(rows, context.workspace.snapshots, self._task.table))

    def _dataset(self, rows: Rows, folder: Place, table: Table) -> Dataset:
        """Files that were held out stay so, which keeps the versions' scores comparable."""
        data = str(take_snapshot(rows, self._settings.split, folder, table).path)
        return replace(self._earlier[0], data=data) if self._earlier else Dataset(data)

    def _to_pretrain_on(self) -> Dataset | None:
        """The drifted products, or else the catalog. After drift, one with no description gives its title."""
        if drifted := self._own.drifted:
            others = sample_of(self._snapshot, max(0, _FEWEST_TO_PRETRAIN - len(drifted)))
            rows = rows_of(self._snapshot, drifted) + others
            rows = [row | {"description": row["description"] or row["title"]} for row in rows]
        else:
            rows = sample_of(self._catalog, _TO_PRETRAIN_ON) if self._catalog else []
        return self._dataset(rows, self._state.snapshots, DESCRIPTIONS) if rows else None

    def open_round(self, context: RunContext, version: int) -> None:
        if self._needs_a_round(version):
            try:
                self._draw_round(context)
            except BeingRatedError:
                self.report.append(f"  Version {version} gets its round when the one that is being rated ends")
                return
            except InputError as error:
                self.report.append(f"  No round was opened: {error}")
        elif self.outcome:
            self.report.append("  Nothing that it learns from has changed, and it has had its round")
        self._own.unreviewed = None
        self._own.drifted = []

    def _needs_a_round(self, version: int) -> bool:
        with self._champions.locked() as session:
            last = last_round(session, self._task.name)
            challenger = self._champions.registry.aliases().get("challenger")
        return challenger == version and not (last and last.versions["challenger"] == version)

    def _draw_round(self, context: RunContext) -> None:
        size = self._settings.review[self._task.name]
        rows = sample_of(self._snapshot, TO_DRAW_FROM)
        first = rows_of(self._snapshot, self._own.drifted)
        round_, _ = open_review(self._champions, size, self._settings.seed, rows=rows, first=first)
        drifted = len({product.key for product in round_.products}.intersection(self._own.drifted))
        counts = f"{len(round_.products):,} products" + (f", {drifted:,} of them drifted" if drifted else "")
        self.report.append(f"  Round {round_.id} is open for raters: {counts}")
        context.run.tag(f"{self._task.name}_round", round_.id)


def _datasets_in_use(registry: Registry) -> list[Dataset]:
    aliases = registry.aliases()
    versions = [registry.get(aliases.get(alias)) for alias in ("challenger", "champion")]
    return list(dict.fromkeys(registry.dataset(version) for version in versions if version and version.dataset))
