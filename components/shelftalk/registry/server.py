"""A company's own MLflow server. MLflow finds the credentials in its own variables."""

from http import HTTPStatus
from pathlib import Path
from typing import Any

from mlflow.exceptions import MlflowException
from mlflow.store.artifact.artifact_repository_registry import get_artifact_repository
from mlflow.utils.credentials import get_default_host_creds
from mlflow.utils.file_utils import local_file_uri_to_path
from mlflow.utils.rest_utils import http_request
from mlflow.utils.uri import is_local_uri

from shelftalk.common.errors import InputError, OutageError
from shelftalk.registry.missing import MISSING
from shelftalk.storage.settings import MLFLOW_CREDENTIALS

_SECONDS_TO_ANSWER = 60
_RETRIES = 1  # MLflow's own seven take minutes to tell of a mistyped address


def find_experiment(server: str, name: str) -> dict[str, Any] | None:
    """The first call to the server, which says what is wrong if it cannot be used."""
    try:
        reply = http_request(
            get_default_host_creds(server),
            "/api/2.0/mlflow/experiments/get-by-name",
            "GET",
            params={"experiment_name": name},
            max_retries=_RETRIES,
            timeout=_SECONDS_TO_ANSWER,
        )
    except MlflowException as error:
        raise OutageError(f"cannot reach MLflow at {server} ({_root_cause(error)})") from error
    if reply.status_code in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        raise InputError(
            f"MLflow at {server} refuses to show the experiment '{name}' (HTTP {reply.status_code}): "
            f"check {MLFLOW_CREDENTIALS}, and that the server allows this host name"
        )
    try:
        answer = reply.json()
        if answer.get("error_code") == MISSING:
            return None
        return dict(answer["experiment"])
    except (AttributeError, KeyError, ValueError):
        raise InputError(
            f"setting team.mlflow: {server} does not answer as MLflow's API does (HTTP {reply.status_code})"
        ) from None


def _root_cause(error: BaseException) -> str:
    while cause := error.__cause__ or error.__context__:
        error = cause
    return str(error)


def identity_of(experiment: dict[str, Any] | None) -> str:
    """It tells one server and prefix from another, and stays when the server's address changes."""
    if experiment is None:
        return "none yet"
    return f"{experiment['experiment_id']}-{experiment.get('creation_time', 0)}"


def download_folder(server: str, uri: str, folder: Path) -> None:
    """It leaves `folder` empty if there is nothing at `uri`."""
    folder.mkdir()
    files = get_artifact_repository(uri, tracking_uri=server)
    if files.list_artifacts():
        files.download_artifacts("", str(folder))


def check_takes_files(server: str, experiment: dict[str, Any]) -> None:
    """MLflow would write to a folder of that name on this machine, where nobody else could load the models."""
    location = experiment["artifact_location"]
    if is_local_uri(location, is_tracking_or_registry_uri=False):
        folder = Path(local_file_uri_to_path(location)).parent
        if not (folder.is_absolute() and folder.is_dir()):
            raise InputError(
                f"MLflow at {server} keeps artifacts in the folder {folder}, which this machine does not have. "
                f"Mount it, or make the experiment '{experiment['name']}' anew on a server with --serve-artifacts"
            )
