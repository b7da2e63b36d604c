"""Whether a run, model or version exists in MLflow."""

from collections.abc import Callable
from typing import TypeVar

from mlflow import MlflowClient
from mlflow.exceptions import MlflowException

MISSING = "RESOURCE_DOES_NOT_EXIST"

Found = TypeVar("Found")


def has_model(client: MlflowClient, name: str) -> bool:
    """By a search: a server with logins may deny a request for a model that does not exist yet."""
    return bool(client.search_registered_models(f"name = '{name}'"))


def get_or_none(get: Callable[..., Found], *names: str) -> Found | None:
    """`get` is a method of MLflow's client. Any other error is raised, such as that the login may not read it."""
    try:
        return get(*names)
    except MlflowException as error:
        if error.error_code != MISSING:
            raise
        return None
