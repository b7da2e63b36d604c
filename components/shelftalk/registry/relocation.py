"""MLflow records absolute paths. Those of a workspace that was moved or copied are mended for MLflow's UI and pyfuncs.

Shelftalk itself finds a local run's files from the workspace's path, so it also reads one that cannot be written.
"""

import sqlite3
from contextlib import closing
from urllib.parse import urlsplit
from urllib.request import url2pathname

from shelftalk.storage.workspace import SECONDS_TO_WAIT, Workspace

_URI_COLUMNS = (
    ("experiments", "artifact_location"),
    ("runs", "artifact_uri"),
    ("model_versions", "source"),
    ("model_versions", "storage_location"),
)
_PATH_COLUMNS = (("datasets", "dataset_source"), ("tags", "value"))  # these only tell a reader where a snapshot is
_SNAPSHOT_FOLDERS = ("snapshots", "refresh/snapshots")


def relocate(workspace: Workspace, recorded_artifacts: str) -> None:
    """In one transaction. `recorded_artifacts` is the URI that the database has for the folder artifacts/."""
    old_uri = recorded_artifacts.removesuffix("/artifacts")
    old_path = url2pathname(urlsplit(old_uri).path)
    with closing(sqlite3.connect(workspace.file("mlflow"), SECONDS_TO_WAIT)) as database, database:
        for table, column in _URI_COLUMNS:
            _replace(database, table, column, f"{old_uri}/artifacts", workspace.artifacts.as_uri())
        for table, column in _PATH_COLUMNS:
            for folder in _SNAPSHOT_FOLDERS:
                _replace(database, table, column, f"{old_path}/{folder}/", f"{workspace.root}/{folder}/")


def _replace(database: sqlite3.Connection, table: str, column: str, old: str, new: str) -> None:
    statement = f"UPDATE {table} SET {column} = replace({column}, :old, :new) WHERE instr({column}, :old)"
    database.execute(statement, {"old": old, "new": new})
