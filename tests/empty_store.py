"""MLflow takes a second or two to make its empty store, so the tests copy one."""

import tempfile
from functools import cache
from pathlib import Path

from mlflow import MlflowClient

from shelftalk.storage.workspace import Workspace


def new_workspace(folder):
    folder.mkdir(exist_ok=True)
    (folder / "mlflow.db").write_bytes(_empty_store())
    return Workspace.at(folder)


@cache
def _empty_store():
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "mlflow.db")
        MlflowClient(f"sqlite:///{file}", f"sqlite:///{file}").search_experiments()
        return file.read_bytes()
