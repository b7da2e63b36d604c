"""Versions with all that MLflow has on them, and what their runs tell of them."""

import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from mlflow.entities import Run as StoredRun
from mlflow.entities import ViewType
from mlflow.entities.model_registry import ModelVersion

from shelftalk.core.task import Task
from shelftalk.registry.client import Registry
from shelftalk.registry.missing import get_or_none
from shelftalk.registry.tracking import Tracker
from shelftalk.registry.version import PACKAGE_FOLDER, Version

SNAPSHOT_NAME = re.compile(r"[0-9a-f]{32}\.parquet")
_INGEST_RUN = "ingest"  # the name of that command's run
_LONGEST_TRAINING_SECONDS = 7 * 24 * 3600  # a run that was killed says for ever that it is running


@dataclass(frozen=True)
class Entry:
    """A version of one of our models."""

    model: str  # its name in MLflow
    version: Version
    aliases: list[str]
    stage: str | None  # MLflow's forerunner of aliases, such as "Production"
    tags: Mapping[str, str]

    @property
    def snapshots(self) -> list[str]:
        """The file names of those that it was made from, and of later ones that gave the same model."""
        named = self.tags.get("dataset", "") + self.tags.get("latest_dataset", "")
        return sorted(set(SNAPSHOT_NAME.findall(named)))


class Entries:
    """Every answer is read anew."""

    def __init__(self, tracker: Tracker) -> None:
        self._tracker = tracker
        self._client = tracker.client

    def of_task(self, task: Task) -> list[Entry]:
        """The newest first."""
        registry = Registry(self._tracker, task)
        found = self._client.search_model_versions(f"name = '{registry.name}'")
        aliases = registry.aliases()
        entries = [self._entry(each, aliases) for each in found if each.name == registry.name]  # MySQL ignores case
        return sorted(entries, key=lambda entry: entry.version.number, reverse=True)

    def is_unchanged(self, entry: Entry) -> bool:
        found = get_or_none(self._client.get_model_version, entry.model, str(entry.version.number))
        if found is None:
            return False
        return self._entry(found, dict.fromkeys(found.aliases, entry.version.number)) == entry

    def _entry(self, found: ModelVersion, aliases: Mapping[str, int]) -> Entry:
        version = Version.from_tags(int(found.version), found.run_id, found.source, found.tags)
        return Entry(
            model=found.name,
            version=version.located_in(self._tracker.workspace),
            aliases=sorted(alias for alias, number in aliases.items() if number == version.number),
            stage=found.current_stage,
            tags=found.tags,
        )

    def is_our_run(self, run_id: str) -> bool:
        run = self._run(run_id)
        return run is not None and run.info.experiment_id == self._tracker.experiment_id

    def was_made_by_training(self, version: Version) -> bool:
        """One that was made by hand may point anywhere."""
        if not (version.system and version.digest and self.is_our_run(version.run_id)):
            return False
        package = self._tracker.workspace.files_of_run(version.run_id) / PACKAGE_FOLDER
        if isinstance(package, Path) and package.is_symlink():
            return False
        return version.source == f"{self._tracker.run(version.run_id).files_uri}/{PACKAGE_FOLDER}"

    def users_of_files(self, model: str, run_id: str) -> set[tuple[str, int]]:
        """The name and number of each version, of any model, that may read the files of this run of `model`."""
        search = self._client.search_model_versions
        users = [*search(f"run_id = '{run_id}'"), *search(f"source_path LIKE '%{run_id}%'")]
        for copy in search(f"source_path LIKE 'models:/{model}%'"):
            if run_id in self._client.get_model_version_download_uri(copy.name, copy.version):
                users.append(copy)
        return {(user.name, int(user.version)) for user in users}

    def made_from(self, version: Version) -> dict[str, str]:
        """The digests of the versions that were its "judge" and its "start", if it had them."""
        run = self._run(version.run_id)
        settings = run.data.params if run else {}
        return {role: digest for role in ("judge", "start") if (digest := settings.get(f"{role}_digest"))}

    def is_in_training(self, version: Version) -> bool:
        """The training that registered it goes on, and may yet make it the challenger."""
        return self._is_under_way(self._parent(self._run(version.run_id)))

    def is_wanted_without_a_version(self, snapshot: str) -> bool:
        """A person has stored it with `ingest`, or a training in another workspace is reading it."""
        query = f"params.snapshot_digest = '{snapshot.removesuffix('.parquet')}'"
        for run in self._client.search_runs([self._tracker.experiment_id], query, ViewType.ALL):
            parent = self._parent(run)
            if parent and (parent.info.run_name == _INGEST_RUN or self._is_under_way(parent)):
                return True
        return False

    def _is_under_way(self, run: StoredRun | None) -> bool:
        """Only workspaces that share a server and no database have no lock that would tell."""
        team = self._tracker.workspace.team
        if run is None or team.database or not team.mlflow:
            return False
        seconds = time.time() - run.info.start_time / 1000
        return bool(run.info.status == "RUNNING" and seconds < _LONGEST_TRAINING_SECONDS)

    def _parent(self, run: StoredRun | None) -> StoredRun | None:
        return self._run(run.data.tags.get("mlflow.parentRunId", "")) if run else None

    def _run(self, run_id: str) -> StoredRun | None:
        return get_or_none(self._client.get_run, run_id) if run_id.isalnum() else None
