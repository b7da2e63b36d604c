"""Rounds and the history of champions name versions by their numbers, which mean other models in another registry.

So a store that has either goes with one registry. `registry.json` names it, unless it is the store's own.
"""

import json

from shelftalk.common.errors import InputError
from shelftalk.storage.files import atomic_write, check_format, fetched, remove
from shelftalk.storage.s3 import DeniedError, Place
from shelftalk.storage.workspace import Workspace

FORMAT = 1
OWN = "own"  # the identity of the registry in the store itself


def check_pairing(workspace: Workspace, identity: str) -> bool:
    """Whether the store goes with this registry already. It raises if it has ratings of another."""
    try:
        recorded = _read(workspace)
    except DeniedError:  # keys that may only write titles, and so can neither train nor review
        return True
    if recorded["identity"] == identity:
        return True
    if not _names_versions(workspace):
        return False
    if recorded["identity"] == OWN:
        theirs = "its own versions: unset team.mlflow (SHELFTALK_MLFLOW)"
    else:
        prefix = f"team.prefix={recorded['prefix']}" if recorded["prefix"] else "no team.prefix"
        theirs = f"the versions on a server: set team.mlflow={recorded['mlflow']} (SHELFTALK_MLFLOW) with {prefix}"
    raise InputError(
        f"the ratings and history in {workspace} are of {theirs}. "
        "To move them to another registry, run `shelftalk backup` like that, and `restore` into a new workspace"
    )


def pair(workspace: Workspace, identity: str) -> None:
    if check_pairing(workspace, identity):
        return
    if identity == OWN:
        remove(_file(workspace))
        return
    team = workspace.team
    record = {"format": FORMAT, "identity": identity, "mlflow": team.mlflow, "prefix": team.prefix}
    with atomic_write(_file(workspace)) as draft:
        draft.write_text(json.dumps(record, indent=1))


def _file(workspace: Workspace) -> Place:
    return workspace.store / "registry.json"


def _read(workspace: Workspace) -> dict[str, str]:
    if not _file(workspace).exists():
        return {"identity": OWN}
    with fetched(_file(workspace)) as file:
        recorded: dict[str, str] = json.loads(file.read_text())
    check_format(recorded["format"], FORMAT, _file(workspace))
    return recorded


def _names_versions(workspace: Workspace) -> bool:
    if not workspace.has("reviews"):
        return False
    from sqlalchemy import NullPool, create_engine, inspect  # slow to import, and needed only when the registry changes

    with create_engine(workspace.url("reviews"), poolclass=NullPool).connect() as connection:
        tables = {"rounds", "events"}.intersection(inspect(connection).get_table_names())
        return any(connection.exec_driver_sql(f"SELECT 1 FROM {table} LIMIT 1").first() for table in tables)
