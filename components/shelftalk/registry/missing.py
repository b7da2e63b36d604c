"""MLflow says that a run, model or version does not exist by raising an error."""

from collections.abc import Callable
from typing import TypeVar

from mlflow.exceptions import MlflowException

MISSING = "RESOURCE_DOES_NOT_EXIST"

Found = TypeVar("Found")


def get_or_none(get: Callable[..., Found], *names: str) -> Found | None:
    """`get` is a method of MLflow's client. Any other error is raised, such as that the login may not read it."""
    try:
        return get(*names)
    except MlflowException as error:
        if error.error_code != MISSING:
            raise
        return None
