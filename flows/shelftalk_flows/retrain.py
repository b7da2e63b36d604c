"""One task's retraining in a refresh: from its reasons to a challenger with a review round."""

from shelftalk.catalog.rows import DESCRIPTIONS, Rows, Table
from shelftalk.catalog.sides import Dataset
from shelftalk.catalog.snapshot import take_snapshot
from shelftalk.errors import InputError
from shelftalk.gate.history import Champions
from shelftalk.gate.opening import BeingRatedError, open_review
from shelftalk.progress import tell
from shelftalk.refresh.drift import Unseen, find_unseen
from shelftalk.refresh.lessons import count_new, join, labelled_in
from shelftalk.refresh.products import rows_of, sample_of, some_of
from shelftalk.refresh.reasons import Signs, find_reasons
from shelftalk.refresh.state import State
from shelftalk.registry.references import load_pins
from shelftalk.review.rounds import last_round
from shelftalk.storage.s3 import Place
from shelftalk.system import Task
from shelftalk_flows.context import Context
from shelftalk_flows.titles import Written
from shelftalk_flows.train import Outcome, train_task

# Products. These keep a retraining's memory the same for a catalog of any size.
_TO_PRETRAIN_ON, TO_DRAW_FROM = 20_000, 5_000
_FEWEST_TO_PRETRAIN = 100


class Retraining:
    """The state is saved around each step, so the next refresh takes up one that failed or was stopped."""

    def __init__(self, context: Context, state: State, task: Task, snapshot: Place, catalog: Place | None) -> None:
        self.context, self.state, self.task, self.snapshot, self.catalog = context, state, task, snapshot, catalog
        self.standing, self.champions = state.tasks[task.name], Champions(task, context.workspace)
        registry = self.champions.registry
        in_use = (registry.get(registry.aliases().get(alias)) for alias in ("challenger", "champion"))
        self.earlier = list(dict.fromkeys(version.dataset for version in in_use if version and version.dataset))
        self.report: list[str] = []
        self.outcome: Outcome | None = None

    def run(self, written: Written | None) -> None:
        """`written` are today's titles, if the task has any."""
        standing, labelled = self.standing, labelled_in(self.snapshot, self.task)
        signs = self._signs(labelled, written)
        reasons, drifted = find_reasons(signs, self.context.config.refresh.triggers)
        if reasons := reasons or standing.reasons:
            standing.reasons, standing.drifted = reasons, some_of(drifted, _TO_PRETRAIN_ON) or standing.drifted
            self.state.save()
            self._train(labelled, written)
        else:
            unseen = f", {len(signs.unseen.products):,} products with unseen words or brands" if written else ""
            self.report.append(f"No reason to retrain {self.task.name}: {signs.labels:,} new labels{unseen}")
        if standing.unreviewed and not standing.reasons:
            self._open_round(standing.unreviewed)
        self.state.save()

    def _signs(self, labelled: Rows, written: Written | None) -> Signs:
        labels = count_new(self.task, labelled, self.earlier, load_pins(self.task, self.context.workspace))
        if written is None:
            return Signs(*labels)
        baseline, unseen = self.state.snapshot(self.standing.baseline), Unseen()
        if baseline is None:
            self.standing.baseline = self.snapshot.name
        elif baseline != self.snapshot:
            unseen = find_unseen(self.snapshot, [baseline, *(dataset.data for dataset in self.earlier)])
        return Signs(*labels, written.usable, unseen, written.fallbacks, self.standing.fallback)

    def _train(self, labelled: Rows, written: Written | None) -> None:
        task, standing, why = self.task, self.standing, "; ".join(self.standing.reasons)
        self.report.append(f"Retraining {task.name}, because of {why}")
        tell(self.report[-1])
        self.context.parent.tag(f"{task.name}_retrained_for", why)
        # With a sample of today's products, for a round that somebody opens by hand.
        parts = [labelled, *(labelled_in(d.data, task) for d in self.earlier), sample_of(self.snapshot, TO_DRAW_FROM)]
        dataset = self._dataset(join(task, parts), self.context.workspace.snapshots, task.table)
        try:
            self.outcome = train_task(self.context, task, dataset, catalog=self._to_pretrain_on())
        except InputError as error:
            self.outcome = Outcome(task.name, [], None, {task.name: error})
        self.report += [f"  {name} failed: {error}" for name, error in self.outcome.failures.items()]
        if self.outcome.failures or not (best := self.outcome.challenger):
            self.report.append("  The next refresh tries again")
            return
        self.report.append(f"  The challenger is {best.system}:{best.version}")
        self.report += [f"  {sentence}" for sentence in self.outcome.losses]
        standing.reasons, standing.unreviewed = [], best.version
        if written:
            standing.baseline, standing.fallback = self.snapshot.name, written.fallback_share
        self.state.save()

    def _dataset(self, rows: Rows, folder: Place, table: Table) -> Dataset:
        """Files that were held out stay so, which keeps the versions' scores comparable."""
        held_out = next(((dataset.val, dataset.test) for dataset in self.earlier), ())
        return Dataset(str(take_snapshot(rows, self.context.config.split, folder, table).path), *held_out)

    def _to_pretrain_on(self) -> Dataset | None:
        """The drifted products, or else the catalog. After drift, one with no description gives its title."""
        if drifted := self.standing.drifted:
            others = sample_of(self.snapshot, max(0, _FEWEST_TO_PRETRAIN - len(drifted)))
            rows = rows_of(self.snapshot, drifted) + others
            rows = [row | {"description": row["description"] or row["title"]} for row in rows]
        else:
            rows = sample_of(self.catalog, _TO_PRETRAIN_ON) if self.catalog else []
        return self._dataset(rows, self.state.snapshots, DESCRIPTIONS) if rows else None

    def _open_round(self, version: int) -> None:
        config, name = self.context.config, self.task.name
        with self.champions.locked() as session:
            last, challenger = last_round(session, name), self.champions.registry.aliases().get("challenger")
        if challenger == version and not (last and last.versions["challenger"] == version):
            rows, first = sample_of(self.snapshot, TO_DRAW_FROM), rows_of(self.snapshot, self.standing.drifted)
            try:
                size = getattr(config.review, name)
                round_, _ = open_review(self.champions, size, config.seed, rows=rows, first=first)
            except BeingRatedError:
                self.report.append(f"  Version {version} gets its round when the one that is being rated ends")
                return
            except InputError as error:
                self.report.append(f"  No round was opened: {error}")
            else:
                drifted = len({product.key for product in round_.products}.intersection(self.standing.drifted))
                counts = f"{len(round_.products):,} products" + (f", {drifted:,} of them drifted" if drifted else "")
                self.report.append(f"  Round {round_.id} is open for raters: {counts}")
                self.context.parent.tag(f"{name}_round", round_.id)
        elif self.outcome:
            self.report.append("  Nothing that it learns from has changed, and it has had its round")
        self.standing.unreviewed, self.standing.drifted = None, []
