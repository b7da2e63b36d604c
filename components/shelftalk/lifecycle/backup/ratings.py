"""The reviews database in a backup: each table's rows as JSON lines, in the format that the database had."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, DateTime, MetaData, NullPool, Table, create_engine, func, select, update
from sqlalchemy.exc import OperationalError, StatementError
from sqlalchemy.orm import Session

from shelftalk.common.batching import batched
from shelftalk.lifecycle.backup.archive import ArchiveReader, DamagedError
from shelftalk.lifecycle.backup.layout import REVIEWS, Contents
from shelftalk.lifecycle.review.database import migrate, newest_format
from shelftalk.lifecycle.review.tables import Base, Event, Invitation, Pin, Round, TeacherReply
from shelftalk.registry.transfer.relinking import Relinker

_ROWS_AT_ONCE = 500
_TABLES = Base.metadata.sorted_tables  # each after those that it refers to
_TEXTS_WITH_LINKS = {"rounds": "verdict", "events": "reason"}
# Their rows name no version or round, so those of a backup can join those that a store has.
_MERGED = (Invitation.__tablename__, TeacherReply.__tablename__)


def dump_tables(session: Session, folder: Path) -> dict[str, int]:
    """Gives each table's count of rows."""
    counts = {}
    for table in _TABLES:
        counts[table.name] = 0
        with (folder / f"{table.name}.jsonl").open("w") as file:
            for row in _rows(session.connection(), table):
                file.write(json.dumps(row, default=datetime.isoformat) + "\n")
                counts[table.name] += 1
    return counts


def highest_version_named(session: Session, task: str) -> int:
    named: list[int | None] = []
    for event in session.execute(select(Event.version, Event.previous, Event.best).where(Event.task == task)):
        named += event
    rounds = select(Round.versions, Round.aliases, Round.challenger_at_close).where(Round.task == task)
    for round_ in session.execute(rounds):
        named += [*round_.versions.values(), *round_.aliases.values(), round_.challenger_at_close]
    return max(filter(None, named), default=0)


def count_work(session: Session) -> dict[str, int]:
    """The rows of each table that has any. Those that a restore would merge are left out."""
    counts = {table.name: session.scalar(select(func.count()).select_from(table)) or 0 for table in _TABLES}
    return {name: count for name, count in counts.items() if count and name not in _MERGED}


@contextmanager
def load_ratings(archive: ArchiveReader, contents: Contents, file: Path) -> Iterator["BackedUpRatings"]:
    """Builds the database in `file` as it was, and migrates it as any other. That checks every row, too."""
    with create_engine(f"sqlite:///{file}", poolclass=NullPool).connect() as connection:
        migrate(connection, contents.reviews_format)
        tables = MetaData()
        tables.reflect(connection)
        for name in archive.names_in(REVIEWS):
            _load_table(archive, name, tables, connection)
        migrate(connection, newest_format())
        if connection.exec_driver_sql("PRAGMA foreign_key_check").first():
            raise DamagedError("its ratings refer to rows that it does not have")
        yield BackedUpRatings(connection)


def _load_table(archive: ArchiveReader, name: str, tables: MetaData, connection: Connection) -> None:
    try:
        table = tables.tables[name.removesuffix(".jsonl")]
        with archive.open(f"{REVIEWS}/{name}") as lines:
            for some in batched(lines, _ROWS_AT_ONCE):
                connection.execute(table.insert(), [_parse_row(line, table) for line in some])
    except OperationalError:  # such as a full disk
        raise
    except (KeyError, TypeError, ValueError, StatementError):
        raise DamagedError(f"{REVIEWS}/{name} cannot be read") from None


def _parse_row(line: bytes, table: Table) -> dict[str, Any]:
    row = dict(json.loads(line))
    for name, value in row.items():
        if isinstance(table.columns[name].type, DateTime) and value is not None:
            row[name] = datetime.fromisoformat(value)
    return row


class BackedUpRatings:
    """A backup's reviews database, in today's format."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def are_in(self, session: Session) -> bool:
        """Whether they have been copied there. It goes by their times, which later work does not change."""
        for column in (Round.opened_at, Event.at, Pin.at):
            times = select(column).where(column.is_not(None))
            if set(self._connection.scalars(times)).intersection(session.scalars(times)):
                return True
        return False

    def copy_to(self, session: Session, relinker: Relinker) -> None:
        """Into a database that has no more than invitations and a teacher's replies.

        Those stay, so that nobody's link stops working, and no reply is paid for twice.
        """
        target = session.connection()
        for table in _TABLES:
            rows = _rows(self._connection, table)
            if table.name in _MERGED:
                rows = _not_in(target, table, rows)
            for some in batched(rows, _ROWS_AT_ONCE):
                target.execute(table.insert(), [_relinked(row, table, relinker) for row in some])
            _continue_sequence(target, table)
        # As after any move of a champion, whoever looks next sets the alias. So a stopped restore cannot make the
        # history take a missing alias for one that was removed by hand.
        last_of_each_task = select(func.max(Event.id)).group_by(Event.task)
        target.execute(update(Event).where(Event.id.in_(last_of_each_task)).values(applied=False))


def _rows(connection: Connection, table: Table) -> Iterator[dict[str, Any]]:
    query = select(table).order_by(*table.primary_key).execution_options(yield_per=_ROWS_AT_ONCE)
    for row in connection.execute(query).mappings():
        yield dict(row)


def _not_in(connection: Connection, table: Table, rows: Iterator[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    keys = {tuple(key) for key in connection.execute(select(*table.primary_key))}
    return (row for row in rows if tuple(row[column.name] for column in table.primary_key) not in keys)


def _relinked(row: dict[str, Any], table: Table, relinker: Relinker) -> dict[str, Any]:
    column = _TEXTS_WITH_LINKS.get(table.name)
    return row | {column: relinker.text(row[column])} if column else row


def _continue_sequence(connection: Connection, table: Table) -> None:
    """PostgreSQL would give the next row the id 1. SQLite looks for the highest."""
    column = table.autoincrement_column
    if column is not None and connection.dialect.name == "postgresql":
        sequence = func.pg_get_serial_sequence(table.name, column.name)
        connection.execute(select(func.setval(sequence, func.max(column))))
