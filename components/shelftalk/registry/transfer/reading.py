"""Reads a store's runs and versions as records, with their files."""

import shutil
import time
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

from mlflow.entities import DatasetInput, Run, ViewType
from mlflow.entities.model_registry import ModelVersion
from mlflow.exceptions import MlflowException
from mlflow.store.artifact.artifact_repository_registry import get_artifact_repository

from shelftalk.registry import snapshots
from shelftalk.registry.missing import has_model
from shelftalk.registry.tracking import Tracker
from shelftalk.registry.transfer.portable import (
    MetricPoint,
    PortableInput,
    PortableModel,
    PortableRun,
    PortableVersion,
)
from shelftalk.registry.version import PACKAGE_FOLDER
from shelftalk.storage.files import digest

_RUNS_AT_ONCE = 200
_NAME_TAG = "mlflow.runName"


class RunWithFiles(NamedTuple):
    record: PortableRun
    download: Callable[[Path], None]  # its files, into a folder


def every_page(search: Callable[..., Any]) -> Iterator[Any]:
    """All that one of MLflow's searches finds."""
    page = search(page_token=None)
    yield from page
    while page.token:
        page = search(page_token=page.token)
        yield from page


class StoreReader:
    """Read the models first: `runs` then has the files of each of their versions."""

    def __init__(self, tracker: Tracker) -> None:
        self._tracker = tracker
        self._client = tracker.client
        self._runs_of_versions: set[str] = set()
        self._stand_ins: list[RunWithFiles] = []

    def version_numbers(self, name: str) -> set[int]:
        return {int(version.version) for version in self._versions(name)}

    def model(self, name: str) -> PortableModel:
        if not has_model(self._client, name):
            return PortableModel(name=name)
        # The aliases first: a version and its tags are stored before an alias points to it.
        model = self._client.get_registered_model(name)
        versions = sorted(map(self._version_record, self._versions(name)), key=lambda version: version.number)
        return PortableModel(
            name=name,
            description=model.description or "",
            tags=model.tags,
            versions=versions,
            aliases={alias: int(number) for alias, number in model.aliases.items()},
            last_number=versions[-1].number if versions else 0,
        )

    def runs(self) -> Iterator[RunWithFiles]:
        """A deleted run is left out, unless it has a version's files."""
        # In this order, a run that starts meanwhile moves no other to the next page.
        search = partial(
            self._client.search_runs,
            [self._tracker.experiment_id],
            run_view_type=ViewType.ALL,
            max_results=_RUNS_AT_ONCE,
            order_by=["attributes.start_time ASC"],
        )
        seen = set()
        for run in every_page(search):
            run_id = run.info.run_id
            is_wanted = run.info.lifecycle_stage == "active" or run_id in self._runs_of_versions
            if is_wanted and run_id not in seen and not _holds_snapshots(run):
                seen.add(run_id)
                yield RunWithFiles(self._run_record(run), partial(self._download_run, run_id))
        yield from self._stand_ins

    def _versions(self, name: str) -> Iterator[ModelVersion]:
        search = partial(self._client.search_model_versions, f"name = '{name}'", order_by=["version_number ASC"])
        return every_page(search)

    def _version_record(self, version: ModelVersion) -> PortableVersion:
        run_id = str(version.run_id) if self._is_in_its_run(version) else self._add_stand_in(version)
        self._runs_of_versions.add(run_id)
        return PortableVersion(
            number=int(version.version), run_id=run_id, description=version.description or "", tags=version.tags
        )

    def _is_in_its_run(self, version: ModelVersion) -> bool:
        """True of all that Shelftalk registers. It does not fetch the run, because the ratings may be locked."""
        own_folder = f"{self._artifact_root}/{version.run_id}/artifacts/{PACKAGE_FOLDER}"
        return bool(version.source == own_folder)

    @cached_property
    def _artifact_root(self) -> str:
        return str(self._client.get_experiment(self._tracker.experiment_id).artifact_location).rstrip("/")

    def _add_stand_in(self, version: ModelVersion) -> str:
        """A run to hold the files of a version that was registered by hand, from anywhere. Gives its id."""
        record = PortableRun(
            id=digest(version.name, str(version.version)),
            name=f"version {version.version} of {version.name}",
            status="FINISHED",
            started=version.creation_timestamp,
            ended=version.creation_timestamp,
        )
        self._stand_ins.append(RunWithFiles(record, partial(self._download_version, version)))
        return record.id

    def _download_version(self, version: ModelVersion, folder: Path) -> None:
        source = self._client.get_model_version_download_uri(version.name, version.version)
        store = self._client.tracking_uri
        files = get_artifact_repository(source, tracking_uri=store, registry_uri=store)
        (folder / PACKAGE_FOLDER).mkdir()
        files.download_artifacts("", str(folder / PACKAGE_FOLDER))

    def _download_run(self, run_id: str, folder: Path) -> None:
        files = self._tracker.run(run_id).files
        try:
            files.download_artifacts("", str(folder))
        except MlflowException:  # a file may have been deleted since it was listed
            shutil.rmtree(folder)
            folder.mkdir(0o700)
            files.download_artifacts("", str(folder))

    def _run_record(self, run: Run) -> PortableRun:
        inputs = run.inputs.dataset_inputs if run.inputs else []
        has_ended = run.info.status in ("FINISHED", "FAILED")
        return PortableRun(
            id=run.info.run_id,
            name=run.info.run_name,
            status=run.info.status if has_ended else "KILLED",  # its copy will never go on
            started=run.info.start_time,
            ended=run.info.end_time or int(time.time() * 1000),
            tags={name: value for name, value in run.data.tags.items() if name != _NAME_TAG},
            params=run.data.params,
            metrics={name: self._history(run.info.run_id, name) for name in run.data.metrics},
            inputs=[_input_record(each) for each in inputs],
        )

    def _history(self, run_id: str, metric: str) -> list[MetricPoint]:
        points = self._client.get_metric_history(run_id, metric)
        return [MetricPoint(point.step, point.timestamp, point.value) for point in points]


def _holds_snapshots(run: Run) -> bool:
    """Snapshots are carried as files, because only a server keeps them in a run."""
    return bool(run.data.tags.get("key") == snapshots.KEY)


def _input_record(used: DatasetInput) -> PortableInput:
    return PortableInput(
        name=used.dataset.name,
        digest=used.dataset.digest,
        source_type=used.dataset.source_type,
        source=used.dataset.source,
        tags={tag.key: tag.value for tag in used.tags},
    )
