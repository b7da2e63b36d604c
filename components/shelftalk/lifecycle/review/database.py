"""The reviews database, brought up to date when it is opened."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from alembic.util import CommandError
from sqlalchemy import Connection, NullPool, create_engine, event
from sqlalchemy.orm import Session

from shelftalk.common.errors import InputError
from shelftalk.storage import postgres
from shelftalk.storage.workspace import SECONDS_TO_WAIT, Workspace


class Reviews:
    def __init__(self, workspace: Workspace) -> None:
        self._engine = create_engine(workspace.url("reviews"), poolclass=NullPool)
        if workspace.team.database:
            postgres.create_schemas(workspace.team.database)
        else:
            workspace.root.mkdir(parents=True, exist_ok=True)
            event.listen(self._engine, "connect", _set_up_sqlite)
        self._locking_engine = self._engine.execution_options()  # a copy, with listeners of its own
        event.listen(self._locking_engine, "begin", _take_the_lock)
        try:
            self._migrate()
        except CommandError as error:
            raise InputError(f"the ratings in {workspace} are from a newer Shelftalk: upgrade it ({error})") from None

    @contextmanager
    def transaction(self) -> Iterator[Session]:
        """Transactions run one at a time, and what one wrote is on the disk when its block ends."""
        with Session(self._locking_engine, expire_on_commit=False) as session, session.begin():
            yield session

    def reading(self) -> Session:
        """For a single query. It takes no lock, so it waits for no transaction, and works on a read-only disk."""
        return Session(self._engine)

    def _migrate(self) -> None:
        with self._engine.connect() as connection:
            found = MigrationContext.configure(connection).get_current_heads()
        if found == (str(newest_format()),):
            return
        with self._locking_engine.begin() as connection:
            migrate(connection, newest_format())


def newest_format() -> int:
    [revision] = ScriptDirectory.from_config(_config()).get_heads()
    return int(revision)


def migrate(connection: Connection, to_format: int) -> None:
    config = _config()
    config.attributes["connection"] = connection
    command.upgrade(config, str(to_format))


def _config() -> Config:
    config = Config()
    config.set_main_option("script_location", "shelftalk.lifecycle.review:migrations")
    return config


def _set_up_sqlite(connection: Any, _: Any) -> None:
    connection.isolation_level = None  # or the driver begins transactions itself, and only at the first write
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute(f"PRAGMA busy_timeout = {1000 * SECONDS_TO_WAIT}")


def _take_the_lock(connection: Connection) -> None:
    # At the start, so that nothing which a transaction has read can change before it writes.
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        postgres.lock_transaction(connection, "reviews")
