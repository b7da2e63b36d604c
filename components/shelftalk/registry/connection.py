"""Opening the workspace's MLflow store, which is a SQLite file, a team's database or a company's server."""

from typing import NamedTuple

from mlflow import MlflowClient
from mlflow.entities import Experiment
from mlflow.exceptions import MlflowException
from mlflow.store.model_registry.sqlalchemy_store import SqlAlchemyStore

from shelftalk.common.errors import InputError
from shelftalk.registry.relocation import relocate
from shelftalk.registry.schema import bring_up_to_date, newest_revision, stored_revision
from shelftalk.registry.server import check_takes_files, find_experiment, identity_of
from shelftalk.storage.files import atomic_write
from shelftalk.storage.pairing import OWN, check_pairing, pair
from shelftalk.storage.workspace import Workspace

EXPERIMENT = "shelftalk"
# Without this tag, the UI opens on its view for generative AI.
_EXPERIMENT_TAGS = {"mlflow.experimentKind": "custom_model_development"}


class Connection(NamedTuple):
    client: MlflowClient
    experiment_id: str


def connect(workspace: Workspace) -> Connection:
    """It creates or mends whatever a run needs."""
    if server := workspace.team.mlflow:
        return _connect_to_server(workspace, server)
    # Two processes that create one store crash in its migrations.
    with workspace.lock("mlflow"):
        is_paired = check_pairing(workspace, OWN)
        client = _open_database(workspace)
        experiment = client.get_experiment_by_name(EXPERIMENT) or _create_experiment(client, workspace)
        if experiment.lifecycle_stage == "deleted":
            client.restore_experiment(experiment.experiment_id)
        _follow_the_files(workspace, experiment.artifact_location)
        if not is_paired:
            pair(workspace, OWN)
    return Connection(client, experiment.experiment_id)


def _open_database(workspace: Workspace) -> MlflowClient:
    if not workspace.has("mlflow"):
        # Under another name, as migrations that are cut short leave a store that cannot be opened.
        with atomic_write(workspace.file("mlflow")) as draft:
            MlflowClient(f"sqlite:///{draft}", f"sqlite:///{draft}").search_experiments()
    bring_up_to_date(workspace)
    return _client(workspace)


def _create_experiment(client: MlflowClient, workspace: Workspace) -> Experiment:
    return client.get_experiment(client.create_experiment(EXPERIMENT, workspace.artifacts.as_uri(), _EXPERIMENT_TAGS))


def _follow_the_files(workspace: Workspace, recorded: str) -> None:
    if recorded == workspace.artifacts.as_uri():
        return
    if bucket := workspace.team.bucket:
        theirs = recorded.removesuffix("/artifacts")
        raise InputError(f"setting team.bucket: this database goes with {theirs}, not {bucket}")
    relocate(workspace, recorded)


def _connect_to_server(workspace: Workspace, server: str) -> Connection:
    name = workspace.team.prefixed(EXPERIMENT)
    found = find_experiment(server, name)
    # Before anything is made on a server that was named by mistake.
    is_paired = check_pairing(workspace, identity_of(found))
    client = _client(workspace)
    if found is None:
        try:
            client.create_experiment(name, tags=_EXPERIMENT_TAGS)
        except MlflowException as error:
            if error.error_code != "RESOURCE_ALREADY_EXISTS":  # another machine was quicker
                raise
        found = find_experiment(server, name)
        assert found
    if found["lifecycle_stage"] == "deleted":
        client.restore_experiment(found["experiment_id"])
    check_takes_files(server, found)
    if not is_paired:
        pair(workspace, identity_of(found))
    return Connection(client, found["experiment_id"])


def reading_client(workspace: Workspace) -> MlflowClient:
    """On a server or a SQLite file, this takes no lock and writes nothing, unless the file needs a migration."""
    if server := workspace.team.mlflow:
        found = find_experiment(server, workspace.team.prefixed(EXPERIMENT))
        check_pairing(workspace, identity_of(found))
        return _client(workspace)
    if workspace.team.database:
        return connect(workspace).client
    revision = stored_revision(workspace)
    if revision is None:  # MLflow would fill it, even while a backup is being copied into it
        raise InputError(f"{workspace.file('mlflow')} is empty: restore it from a backup, or delete it")
    if revision != newest_revision():
        with workspace.lock("mlflow"):
            bring_up_to_date(workspace)
    # MLflow's clients share connections that stay open, and these would go on reading a file that has been replaced.
    SqlAlchemyStore(workspace.url("mlflow")).engine.dispose()
    return _client(workspace)


def _client(workspace: Workspace) -> MlflowClient:
    """With both addresses, so that MLflow's own variables choose neither."""
    return MlflowClient(tracking_uri=workspace.url("mlflow"), registry_uri=workspace.url("mlflow"))
