"""One PostgreSQL database for all that a team records, and locks that hold across its machines."""

import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

from sqlalchemy import Connection, NullPool, create_engine, func, inspect, make_url, select
from sqlalchemy.exc import OperationalError
from sqlalchemy.schema import CreateSchema

from shelftalk.common.errors import InputError, OutageError
from shelftalk.storage import pooler

# One each, as all four call the table of their migrations `alembic_version`.
SCHEMAS = ("mlflow", "optuna", "prefect", "reviews")
_DRIVER = "postgresql+psycopg2"
_TRIES_IN_SILENCE = 10  # for a lock, before the user is told of the wait
_SECONDS_BETWEEN_TRIES = 0.1
_OPTIONS = {"connect_timeout": "10", "keepalives_idle": "60"}  # so that a lost machine is noticed


def url_of(database: str, schema: str) -> str:
    """With no pooler it is a plain URL, which also works where Shelftalk is not installed."""
    if _is_pooled(database):
        return _url(database, pooler.DRIVER, {**_OPTIONS, "search_path": schema})
    return _url(database, _DRIVER, {**_OPTIONS, "options": f"-csearch_path={schema}"})


def prefect_variables(database: str) -> dict[str, str]:
    if _is_pooled(database):
        return {"PREFECT_SERVER_DATABASE_CONNECTION_URL": _url(database, pooler.PREFECT_DRIVER, {})}
    return {
        "PREFECT_SERVER_DATABASE_CONNECTION_URL": _url(database, "postgresql+asyncpg", {}),
        "PREFECT_SERVER_DATABASE_SQLALCHEMY_CONNECT_ARGS_SEARCH_PATH": pooler.PREFECT_SEARCH_PATH,
    }


def _url(database: str, driver: str, query: dict[str, str]) -> str:
    return make_url(database).set(drivername=driver, query=query).render_as_string()


@cache
def _is_pooled(database: str) -> bool:
    """Refuses a pooler that lends a session to several clients, which would share our locks and schemas."""
    with connect(database) as one:
        if not pooler.is_pooled(one):
            return False
        with connect(database) as other:
            if pooler.keeps_sessions(one, other):
                return True
    raise InputError(
        f"setting team.database: {database} is a pooler in transaction or statement mode, and Shelftalk's locks "
        "need whole sessions: give it `pool_mode = session` for this database, or name PostgreSQL itself"
    )


def connect(database: str) -> Connection:
    # Looking for hstore takes a transaction, at which a pooler in statement mode would hang up without a word.
    options = {"poolclass": NullPool, "isolation_level": "AUTOCOMMIT", "use_native_hstore": False}
    try:
        return create_engine(_url(database, _DRIVER, _OPTIONS), **options).connect()
    except OperationalError as error:
        cause = str(error.orig)
        hint = f". {pooler.FULL_POOL}" if pooler.HUNG_UP in cause else ""
        raise OutageError(f"cannot reach the database {database} ({cause.splitlines()[0]}){hint}") from error


@cache
def create_schemas(database: str) -> None:
    _is_pooled(database)  # before the first lock, which the wrong kind of pooler would keep for ever
    with connect(database) as connection:
        connection.execute(select(func.pg_advisory_lock(*_key("schemas"))))
        for schema in set(SCHEMAS).difference(inspect(connection).get_schema_names()):
            connection.execute(CreateSchema(schema))


@contextmanager
def lock(database: str, name: str, before_waiting: Callable[[], None]) -> Iterator[None]:
    """It ends with its connection, so a process that is killed holds none."""
    create_schemas(database)
    with connect(database) as connection:
        if not _try_lock(connection, name):
            before_waiting()
            connection.execute(select(func.pg_advisory_lock(*_key(name))))
        try:
            yield
        finally:
            connection.invalidate()  # closes it without a word to the server, which may be gone


def _try_lock(connection: Connection, name: str) -> bool:
    for _ in range(_TRIES_IN_SILENCE):
        if connection.scalar(select(func.pg_try_advisory_lock(*_key(name)))):
            return True
        time.sleep(_SECONDS_BETWEEN_TRIES)
    return False


def lock_transaction(connection: Connection, name: str) -> None:
    connection.execute(select(func.pg_advisory_xact_lock(*_key(name))))


def _key(name: str) -> tuple[int, int]:
    """An advisory lock is named by two numbers. The first keeps our locks apart from other programs'."""
    return _as_int32("shelftalk"), _as_int32(name)


def _as_int32(text: str) -> int:
    return zlib.crc32(text.encode()) // 2  # halved, because PostgreSQL's integers have a sign
