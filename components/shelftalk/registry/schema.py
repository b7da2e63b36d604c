"""MLflow opens only a database at its own newest revision, so an upgrade of MLflow may need a migration."""

import shlex
import sqlite3
from contextlib import closing
from functools import cache
from importlib import resources
from pathlib import Path

import mlflow
from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import NullPool, create_engine

from shelftalk.common.errors import InputError
from shelftalk.common.progress import tell
from shelftalk.storage.files import atomic_write
from shelftalk.storage.workspace import SECONDS_TO_WAIT, Workspace


def stored_revision(workspace: Workspace) -> str | None:
    """None for an empty database."""
    with create_engine(workspace.url("mlflow"), poolclass=NullPool).connect() as connection:
        return MigrationContext.configure(connection).get_current_revision()


def newest_revision() -> str:
    return _revisions()[0]


def bring_up_to_date(workspace: Workspace) -> None:
    """Call it under the workspace's lock, and before MLflow connects: that may migrate too, with no backup."""
    found = stored_revision(workspace)
    if found in (newest_revision(), None):  # MLflow fills an empty database
        return
    if found not in _revisions():
        raise InputError(
            f"the runs and versions in {workspace} were stored by a newer MLflow than this {mlflow.__version__}: "
            "upgrade MLflow here. Nothing was changed"
        )
    if workspace.team.database:
        # One person's upgrade must not lock out every other machine, and only the server's tools can back it up.
        raise InputError(
            f"the team's database is for an older MLflow than this {mlflow.__version__}, and nothing was changed. "
            "Either install the team's MLflow here, or stop Shelftalk and upgrade MLflow on every machine, and run:\n"
            f"  pg_dump --schema=mlflow --format=custom --file=mlflow-{found}.dump {shlex.quote(str(workspace))}\n"
            f"  mlflow db upgrade {shlex.quote(workspace.url('mlflow'))}"
        )
    backup = workspace.root / "backups" / f"mlflow-{found}.db"
    tell(f"Migrating the workspace to MLflow {mlflow.__version__}. Its database is first copied to {backup}")
    _migrate(workspace, backup)


def _migrate(workspace: Workspace, backup: Path) -> None:
    """In one transaction, so a failure or a kill leaves the database as it was."""
    options = {"isolation_level": None, "timeout": SECONDS_TO_WAIT}  # or the driver would commit each CREATE TABLE
    with create_engine(workspace.url("mlflow"), poolclass=NullPool, connect_args=options).begin() as connection:
        connection.exec_driver_sql("BEGIN IMMEDIATE")  # so that nothing is written between the backup and the end
        _back_up(workspace.file("mlflow"), backup)
        config = _config()
        config.attributes["connection"] = connection
        command.upgrade(config, "head")


def _back_up(database: Path, backup: Path) -> None:
    with (
        atomic_write(backup) as draft,
        closing(sqlite3.connect(database, SECONDS_TO_WAIT)) as source,
        closing(sqlite3.connect(draft)) as copy,
    ):
        source.backup(copy)


@cache
def _revisions() -> list[str]:
    """Of the installed MLflow, the newest first."""
    return [script.revision for script in ScriptDirectory.from_config(_config()).walk_revisions()]


def _config() -> Config:
    versions = str(resources.files("mlflow.store.db_migrations") / "versions")
    config = Config()
    config.set_main_option("script_location", "shelftalk.registry:migrations")
    config.set_main_option("path_separator", "newline")
    config.set_main_option("version_locations", versions.replace("%", "%%"))
    return config
