"""What a prune would delete, and deleting it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from shelftalk.common.progress import tell
from shelftalk.lifecycle.pruning.needs import Need, find_needs
from shelftalk.lifecycle.pruning.space import Copy, copies_of_snapshot, copies_of_version, package_of
from shelftalk.registry.removal.entries import SNAPSHOT_NAME, Entries, Entry
from shelftalk.registry.removal.journal import Journal, Removal
from shelftalk.registry.tracking import Tracker
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.table import TASKS


class Unneeded(NamedTuple):
    removal: Removal
    size: int  # in bytes
    entry: Entry | None  # None if an earlier prune has deleted the version, and was stopped before its files


@dataclass(frozen=True)
class PrunePlan:
    kept: list[Need]
    unneeded: list[Unneeded]
    snapshots: dict[str, int]  # the size of each that only the unneeded versions name

    @property
    def size(self) -> int:
        return sum(each.size for each in self.unneeded) + sum(self.snapshots.values())


class Freed(NamedTuple):
    versions: int
    size: int


class Pruner:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._tracker = Tracker(workspace)
        self._entries = Entries(self._tracker)
        self._journal = Journal(self._tracker)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Inside, nothing is trained, no round is opened and no champion changes. A refresh locks in this order too."""
        with self._workspace.lock("flow"), self._workspace.lock("opening"), self._workspace.lock("champion"):
            yield

    def plan(self) -> PrunePlan:
        needs = find_needs(self._workspace, self._entries)
        kept = [need for need in needs if need.reasons]
        unneeded = [self._measure(Removal.of(need.entry), need.entry) for need in needs if not need.reasons]
        unneeded += [self._measure(removal, None) for removal in self._unfinished() if self._has_left_files(removal)]
        named = {name for each in unneeded for name in each.removal.snapshots}
        snapshots = self._unneeded_snapshots(named, [need.entry for need in kept])
        sizes = {name: _size(copies_of_snapshot(self._tracker, name)) for name in snapshots}
        return PrunePlan(kept, unneeded, {name: size for name, size in sizes.items() if size})

    def delete(self, plan: PrunePlan) -> Freed:
        """The plan must have been made under the same `locked`."""
        deleted = [each for each in plan.unneeded if self._delete_version(each)]
        remaining = [entry for task in TASKS.values() for entry in self._entries.of_task(task)]
        snapshots = self._unneeded_snapshots(plan.snapshots, remaining)
        for name in snapshots:
            for copy in copies_of_snapshot(self._tracker, name):
                copy.delete()
        for each in deleted:
            self._journal.finish(each.removal)
        size = sum(each.size for each in deleted) + sum(plan.snapshots[name] for name in snapshots)
        return Freed(len(deleted), size)

    def _measure(self, removal: Removal, entry: Entry | None) -> Unneeded:
        return Unneeded(removal, _size(copies_of_version(self._tracker, removal)), entry)

    def _unfinished(self) -> list[Removal]:
        models = [self._workspace.team.prefixed(task.model_name) for task in TASKS.values()]
        return [removal for model in models for removal in self._journal.unfinished(model)]

    def _has_left_files(self, removal: Removal) -> bool:
        """Anybody can write a tag, and the prune may have been stopped before it deleted the version."""
        entries = self._entries
        return entries.is_our_run(removal.run_id) and not entries.users_of_files(removal.model, removal.run_id)

    def _unneeded_snapshots(self, names: Iterable[str], kept: Iterable[Entry]) -> list[str]:
        needed = {name for entry in kept for name in entry.snapshots}
        spare = [name for name in names if SNAPSHOT_NAME.fullmatch(name) and name not in needed]
        return [name for name in sorted(spare) if not self._entries.is_wanted_without_a_version(name)]

    def _delete_version(self, unneeded: Unneeded) -> bool:
        removal = unneeded.removal
        if unneeded.entry:
            package_of(self._tracker, removal).check_deletable()
            # No lock holds back a person who sets an alias in MLflow, or another workspace on the same server.
            if not self._entries.is_unchanged(unneeded.entry):
                tell(f"Leaving {removal.model} {removal.name}, which has changed since it was listed")
                return False
            self._journal.delete_version(removal)
        for copy in copies_of_version(self._tracker, removal):
            copy.delete()
        tell(f"Deleted {removal.model} {removal.name}")
        return True


def _size(copies: Iterable[Copy]) -> int:
    return sum(copy.size() for copy in copies)
