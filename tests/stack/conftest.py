"""These tests run by `make test-stack`."""

import os
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.stack.office import Office
from tests.stack.servers import Postgres, Seaweed


@pytest.fixture(scope="session")
def servers():
    with ExitStack() as stack:
        found = {}
        for name, kind in (("database", Postgres), ("S3", Seaweed)):
            # Not under pytest's folder, which PostgreSQL's user may be unable to enter.
            found[name] = kind(Path(stack.enter_context(tempfile.TemporaryDirectory())))
            os.environ.update(found[name].variables)
            stack.callback(found[name].stop)
        yield found


@pytest.fixture
def office(servers, tmp_path, tiny_bert):
    for server in servers.values():
        server.start()
    return Office(servers, tmp_path, tiny_bert)
