"""One PostgreSQL database for all that a team records, and locks that hold across its machines."""

import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

from sqlalchemy import Connection, NullPool, create_engine, func, inspect, make_url, select
from sqlalchemy.exc import OperationalError
from sqlalchemy.schema import CreateSchema

from shelftalk.errors import OutageError

# One each, as all four call the table of their migrations `alembic_version`.
SCHEMAS = ("mlflow", "optuna", "prefect", "reviews")
_LOCKS = zlib.crc32(b"shelftalk") // 2  # keeps ours apart from other programs'
_TRIES_IN_SILENCE = 10
_OPTIONS = {"connect_timeout": "10", "keepalives_idle": "60"}  # so that a lost machine is noticed


def url_of(database: str, schema: str) -> str:
    query = {**_OPTIONS, "options": f"-csearch_path={schema}"}
    return make_url(database).set(drivername="postgresql+psycopg2", query=query).render_as_string()


def prefect_variables(database: str) -> dict[str, str]:
    url = make_url(database).set(drivername="postgresql+asyncpg").render_as_string()
    return {
        "PREFECT_SERVER_DATABASE_CONNECTION_URL": url,
        "PREFECT_SERVER_DATABASE_SQLALCHEMY_CONNECT_ARGS_SEARCH_PATH": "prefect,public",
    }


def connect(database: str) -> Connection:
    try:
        return create_engine(url_of(database, "public"), poolclass=NullPool, isolation_level="AUTOCOMMIT").connect()
    except OperationalError as error:
        raise OutageError(f"cannot reach the database {database} ({str(error.orig).splitlines()[0]})") from error


@cache
def create_schemas(database: str) -> None:
    with connect(database) as connection:
        connection.execute(select(func.pg_advisory_lock(*_key("schemas"))))
        for schema in set(SCHEMAS).difference(inspect(connection).get_schema_names()):
            connection.execute(CreateSchema(schema))


@contextmanager
def lock(database: str, name: str, before_waiting: Callable[[], None]) -> Iterator[None]:
    """It ends with its connection, so a process that is killed holds none."""
    create_schemas(database)
    with connect(database) as connection:
        for _ in range(_TRIES_IN_SILENCE):
            if connection.scalar(select(func.pg_try_advisory_lock(*_key(name)))):
                break
            time.sleep(0.1)
        else:
            before_waiting()
            connection.execute(select(func.pg_advisory_lock(*_key(name))))
        try:
            yield
        finally:
            connection.invalidate()  # closes it without a word to the server, which may be gone


def lock_transaction(connection: Connection, name: str) -> None:
    connection.execute(select(func.pg_advisory_xact_lock(*_key(name))))


def _key(name: str) -> tuple[int, int]:
    return _LOCKS, zlib.crc32(name.encode()) // 2
