"""A saved model as an MLflow pyfunc, which loads from code and holds no pickle."""

import tempfile
import warnings
from pathlib import Path
from typing import Any

import mlflow.pyfunc
import pandas as pd
from mlflow.models import ModelSignature
from mlflow.pyfunc.model import PythonModel
from mlflow.types import ColSpec, Schema

from shelftalk.core.manifest import WHEELS
from shelftalk.core.model import Model
from shelftalk.core.task import Task
from shelftalk.registry.environment import installed_pins, installed_wheel, stored_wheels, write_wheels
from shelftalk.registry.version import MODEL_FOLDER
from shelftalk.storage.permissions import follow_umask
from shelftalk.tasks.table import TASKS

_TYPES = {"confidence": "double", "good": "long"}


class PackagedModel(PythonModel):
    def load_context(self, context: Any) -> None:
        self.model = Model.load(Path(context.artifacts[MODEL_FOLDER]), TASKS)

    def predict(self, context: Any, model_input: pd.DataFrame, params: Any = None) -> pd.DataFrame:
        table = pd.DataFrame(model_input).astype(object)
        outputs = self.model.predict(table.where(table.notna(), None).to_dict("records"))  # type: ignore[arg-type]
        return pd.DataFrame(outputs, columns=list(self.model.task.outputs))


def package(task: Task, saved: Path, destination: Path) -> None:
    """`saved` is a folder named MODEL_FOLDER."""
    # Only the output has a schema: MLflow would refuse a whole batch for one numeric id or an empty column.
    outputs = Schema([ColSpec(_TYPES.get(name, "string"), name) for name in task.outputs])
    plugins = stored_wheels(saved)
    wheels = [installed_wheel(), *plugins]
    with warnings.catch_warnings(), tempfile.TemporaryDirectory() as scratch:
        # As constraints, so that another platform installs only the packages that it needs.
        constraints = Path(scratch, "constraints.txt")
        constraints.write_text("\n".join(installed_pins(*(wheel.distribution for wheel in plugins))))
        warnings.filterwarnings("ignore", module="mlflow")
        mlflow.pyfunc.save_model(
            str(destination),
            python_model=str(Path(__file__).with_name("pyfunc.py")),
            artifacts={MODEL_FOLDER: str(saved)},
            signature=ModelSignature(outputs=outputs),
            pip_requirements=[*(f"{WHEELS}/{wheel.name}" for wheel in wheels), f"-c {constraints}"],
        )
    write_wheels(wheels, destination)  # MLflow installs from that folder, and never puts it on the import path
    follow_umask(destination)
