"""Reads a backup into a store.

Nothing is served until near the end. Runs and files come first. Then the versions appear, together with the ratings
and the pins, and only then the aliases. Every step skips what is done, so a restore that was stopped can go on.
"""

from shelftalk.common.progress import Progress, tell
from shelftalk.core.task import Task
from shelftalk.lifecycle.backup import layout
from shelftalk.lifecycle.backup.checking import Backup, open_backup
from shelftalk.lifecycle.backup.encoders import restore_encoders
from shelftalk.lifecycle.backup.layout import Contents
from shelftalk.lifecycle.backup.scratch import scratch_folder
from shelftalk.lifecycle.backup.searches import write_search
from shelftalk.lifecycle.backup.target import check_ratings, check_target
from shelftalk.lifecycle.gate.history import Champions
from shelftalk.lifecycle.review.champion_periods import Action
from shelftalk.lifecycle.review.database import Reviews
from shelftalk.registry.client import Registry
from shelftalk.registry.snapshots import upload_snapshots
from shelftalk.registry.tracking import Tracker
from shelftalk.registry.transfer.portable import snapshots_of
from shelftalk.registry.transfer.relinking import Relinker
from shelftalk.registry.transfer.writing import ModelWriter, RunWriter, discard_runs_of, find_restores, start_restore
from shelftalk.storage.files import atomic_write
from shelftalk.storage.s3 import Place
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.table import TASKS

_READ_ONLY = 0o444  # as every snapshot is


def restore_backup(workspace: Workspace, file: Place) -> Contents:
    with open_backup(file) as backup:
        manifest = backup.archive.manifest
        tracker = Tracker(workspace)
        check_target(tracker, backup)  # so that a refusal does not wait for a training
        # A flow that starts meanwhile, by a schedule for instance, waits until the champion is there.
        with workspace.lock("flow"):
            stopped = check_target(tracker, backup)
            for other in find_restores(tracker):
                if not other.finished and other != stopped:  # of another backup, and it never got to its versions
                    discard_runs_of(tracker, other)
            created = f"{manifest.created:%Y-%m-%dT%H:%M:%SZ}"
            tell(f"{'Going on with' if stopped else 'Restoring'} the backup of {created}")
            with start_restore(tracker, manifest.id, stopped) as run:
                run.log_settings({"backup_created": created, "backup_shelftalk_version": manifest.shelftalk})
                _Restoring(tracker, backup, run.id).restore()
        return backup.contents


class _Restoring:
    def __init__(self, tracker: Tracker, backup: Backup, restore_id: str) -> None:
        self._tracker = tracker
        self._workspace = tracker.workspace
        self._backup = backup
        self._archive = backup.archive
        self._runs = RunWriter(tracker, restore_id)
        records = {task: model for task, model in backup.contents.models.items() if task in TASKS}
        new_names = {model.name: Registry(tracker, TASKS[task]).name for task, model in records.items()}
        self._relinker = Relinker(tracker, self._runs.new_ids, new_names)
        self._models = {
            task: ModelWriter(new_names[model.name], model, restore_id, self._relinker)
            for task, model in records.items()
        }

    def restore(self) -> None:
        self._write_runs()
        self._write_snapshots()
        restore_encoders(self._archive, self._workspace, self._relinker)
        for search in self._backup.searches():
            write_search(self._workspace, search)
        for model in self._models.values():
            model.build()
        self._publish_versions_and_ratings()
        for name in self._models:
            self._set_aliases(TASKS[name])
        self._write_refresh_state()

    def _write_runs(self) -> None:
        for run in self._backup.runs():
            self._runs.create(run)
        progress = Progress("run", len(self._backup.contents.runs) - len(self._runs.filled))
        unfilled = (run for run in self._backup.runs() if run.id not in self._runs.filled)
        for done, run in enumerate(unfilled, start=1):
            with scratch_folder(self._workspace.root) as files:
                self._archive.extract_folder(layout.run_files(run.id), files)
                # Only the run's own reports. A version's files stay as they are.
                for report in (*files.glob("*.txt"), *files.glob("*.md")):
                    self._relinker.rewrite_file(report)
                self._runs.fill(run, files, self._relinker)
            progress.reached(done)

    def _write_snapshots(self) -> None:
        for place in filter(layout.SNAPSHOT.fullmatch, self._archive.names_in(layout.STORE)):
            if not (self._workspace.store / place).exists():  # its name is a digest, so it would be the same
                with atomic_write(self._workspace.store / place) as draft:
                    self._archive.extract(f"{layout.STORE}/{place}", draft)
                    draft.chmod(_READ_ONLY)
        of_versions = [self._workspace.snapshots / name for name in snapshots_of(self._backup.contents.models.values())]
        upload_snapshots(self._tracker, [str(snapshot) for snapshot in of_versions if snapshot.exists()])

    def _publish_versions_and_ratings(self) -> None:
        ratings = self._backup.ratings
        with self._workspace.lock("champion"), Reviews(self._workspace).transaction() as session:
            # Again, as somebody may have pinned a title meanwhile.
            check_ratings(self._workspace, session, self._backup, may_have_them=True)
            if not ratings.are_in(session):
                ratings.copy_to(session, self._relinker)
            # Before the ratings are committed, so that the history never names a version which is not there.
            for model in self._models.values():
                model.publish()

    def _set_aliases(self, task: Task) -> None:
        model = self._models[task.name]
        champions = Champions(task, self._workspace)
        with champions.locked() as session:  # which sets the champion, as the history says
            period = champions.current_period(session)
            if period and period.action == Action.BY_HAND:
                model.reset_gate_tags(period.version)
            model.set_aliases()

    def _write_refresh_state(self) -> None:
        """A store in which `refresh` has run keeps its own, which tells what was last published from there."""
        name = f"{layout.STORE}/{layout.REFRESH_STATE}"
        state = self._workspace.store / layout.REFRESH_STATE
        if self._archive.has(name) and not state.exists():
            with atomic_write(state) as draft:
                self._archive.extract(name, draft)
