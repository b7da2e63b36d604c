"""Tells an outage from other failures. MLflow, Optuna and Prefect each wrap one in errors of their own."""

import re
import traceback

from shelftalk.common.errors import InputError, OutageError
from shelftalk.storage.s3 import DeniedError, locate, permission_for
from shelftalk.storage.settings import MLFLOW_CREDENTIALS, Team

# By their names in a traceback, as some wrappers keep only the text of their cause.
_SIGNS = {
    "the database": re.compile(r"psycopg2\.(?:OperationalError|InterfaceError|errors\.AdminShutdown)\W+(.+)"),
    "S3": re.compile(r"botocore\.exceptions\.\w*(?:Connect|Timeout|Streaming)\w*Error: (.+)"),
}
_MLFLOW_LOST = re.compile(r"API request to \S+ failed with (?:timeout )?exception")
_MLFLOW_DENIED = re.compile(r"PERMISSION_DENIED|UNAUTHENTICATED|failed with error code 40[13]|40[13] Client Error")
_DENIED = re.compile(r"\(AccessDenied\) when calling the (\w+) operation")


def raise_outage(error: Exception, team: Team) -> None:
    """If one lies behind the error. Likewise for a permission that S3 has denied to MLflow."""
    denied = _DENIED.search(_traceback_of(error))
    if denied and not isinstance(error, InputError):
        place = team.bucket or "the bucket of MLflow's artifacts"
        raise DeniedError(f"cannot use {place}: the keys need the permission {permission_for(denied[1])}") from error
    if team.mlflow and type(error).__module__.startswith(("mlflow", "requests")) and _MLFLOW_DENIED.search(str(error)):
        raise InputError(f"MLflow at {team.mlflow} denies this to your login: check {MLFLOW_CREDENTIALS}") from error
    if outage := _find(error, team):
        raise OutageError(str(outage)) from error


def _traceback_of(error: BaseException) -> str:
    return "".join(traceback.format_exception(error))


def _find(error: BaseException, team: Team) -> OutageError | None:
    cause: BaseException | None = error
    while cause:
        if isinstance(cause, OutageError):
            return cause
        cause = cause.__cause__ or cause.__context__
    if isinstance(error, InputError):
        return None
    text = _traceback_of(error)
    if team.mlflow and _MLFLOW_LOST.search(text):
        return OutageError(f"lost MLflow at {team.mlflow}")
    if not (team.database and team.bucket):
        return None
    for service, sign in _SIGNS.items():
        if found := sign.search(text):
            return OutageError(f"lost {service} ({found[1]})")
    return _probe(team.database, team.bucket)


def _probe(database: str, bucket: str) -> OutageError | None:
    """Prefect's server says only "Internal Server Error"."""
    from shelftalk.storage import postgres  # only a team waits for SQLAlchemy's import

    try:
        postgres.connect(database).close()
        locate(bucket).exists()
    except OutageError as outage:
        return outage
    except InputError:
        pass
    return None
