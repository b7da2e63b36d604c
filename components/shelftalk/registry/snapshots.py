"""A server's copies of the snapshots that its versions were made from.

With them, a version can be compared and reviewed from any folder. They lie in one run, as many versions share one.
"""

from collections.abc import Iterable

from shelftalk.common.errors import InputError
from shelftalk.registry.tracking import Tracker
from shelftalk.storage.files import draft_in, fetched, publish
from shelftalk.storage.s3 import locate

KEY = "snapshots"  # the run's name, and its tag `key`
_DESCRIPTION = "The rows that the registered versions were made from. Keep this run: reviews and comparisons read them."


def upload_snapshots(tracker: Tracker, snapshots: Iterable[str]) -> None:
    """Those that the server lacks. Without a server, it does nothing."""
    if not tracker.workspace.team.mlflow:
        return
    with tracker.start(KEY, key=KEY) as run:
        run.describe(_DESCRIPTION)
        sizes = {file.path: file.file_size for file in run.files.list_artifacts()}
        for place in map(locate, snapshots):
            with fetched(place) as file:
                if sizes.get(place.name) != file.stat().st_size:  # or an upload was cut short
                    run.files.log_artifact(str(file))


def fetch_snapshots(tracker: Tracker, snapshots: Iterable[str]) -> None:
    """Those that the store lacks. Without a server, it does nothing."""
    if not tracker.workspace.team.mlflow:
        return
    for place in map(locate, snapshots):
        if not place.exists():
            with draft_in(tracker.workspace.snapshots) as folder:
                folder.mkdir()
                _download(tracker, place.name, str(folder))
                (folder / place.name).chmod(0o444)
                publish(folder / place.name, place)


def _download(tracker: Tracker, name: str, folder: str) -> None:
    # Two workspaces that began at the same moment have each made a run.
    for run in tracker.runs_with_key(KEY):
        if name in [file.path for file in run.files.list_artifacts()]:
            run.files.download_artifacts(name, folder)
            return
    raise InputError(f"the snapshot {name} is neither in {tracker.workspace.snapshots} nor on the MLflow server")
