"""PostgreSQL behind a pooler such as PgBouncer, which refuses or drops a schema that is chosen while connecting.

These two dialects choose it just afterwards. They are SQLAlchemy entry points, so that a URL is all that MLflow,
Optuna and Prefect need, in whichever process they run.
"""

from typing import Any

from sqlalchemy import Connection, func, select
from sqlalchemy.dialects.postgresql.asyncpg import PGDialect_asyncpg
from sqlalchemy.dialects.postgresql.psycopg2 import PGDialect_psycopg2

from shelftalk.common.errors import OutageError

DRIVER = "postgresql+shelftalk"
PREFECT_DRIVER = "postgresql+shelftalkprefect"
PREFECT_SEARCH_PATH = "prefect,public"  # the second may hold an extension that it needs
# PgBouncer lets a client in at once, makes its first statement wait for a free connection, and then hangs up.
HUNG_UP = "server closed the connection"
FULL_POOL = "Behind a pooler, all of its connections may be in use: see its pool_size"
_TURNS = 3
_STATEMENTS_IN_A_TURN = 5


class Dialect(PGDialect_psycopg2):
    """Its URL ends in ?search_path=SCHEMA."""

    supports_statement_cache = True

    def connect(self, *arguments: Any, **options: Any) -> Any:
        search_path = options.pop("search_path")
        connection = super().connect(*arguments, **options)
        try:
            return _with_search_path(connection, search_path)
        except self.loaded_dbapi.OperationalError as error:
            raise OutageError(f"lost the database. {FULL_POOL}") from error


class PrefectDialect(PGDialect_asyncpg):
    """Its URL cannot name the schema, as Prefect also connects with that URL without SQLAlchemy."""

    supports_statement_cache = True

    def connect(self, *arguments: Any, **options: Any) -> Any:
        return _with_search_path(super().connect(*arguments, **options), PREFECT_SEARCH_PATH)


def _with_search_path(connection: Any, search_path: str) -> Any:
    escaped = search_path.replace('"', '""')
    schemas = ", ".join(f'"{schema}"' for schema in escaped.split(","))
    connection.cursor().execute(f"SET search_path TO {schemas}")
    connection.commit()  # or the first rollback would undo it
    return connection


def is_pooled(connection: Connection) -> bool:
    """A pooler greets its client with a made-up process id."""
    driver: Any = connection.connection.driver_connection
    return bool(driver.get_backend_pid() != _server_process(connection))


def keeps_sessions(one: Connection, other: Connection) -> bool:
    """Whether each of two clients keeps a server process to itself between transactions."""
    # A turn has several statements, or a pooler that alternates between two processes would pass.
    # There are several turns, or one would pass that gets a new process just between the two clients.
    of_one: set[int | None] = set()
    of_other: set[int | None] = set()
    for _ in range(_TURNS):
        of_one.update(_server_process(one) for _ in range(_STATEMENTS_IN_A_TURN))
        of_other.update(_server_process(other) for _ in range(_STATEMENTS_IN_A_TURN))
    return len(of_one) == len(of_other) == 1 and of_one != of_other


def _server_process(connection: Connection) -> int | None:
    process: int | None = connection.scalar(select(func.pg_backend_pid()))
    return process
