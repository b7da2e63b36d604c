"""A team whose database is behind a real PgBouncer."""

import json
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from shelftalk.common.errors import InputError, OutageError
from shelftalk.lifecycle.review.database import Reviews
from shelftalk.storage.workspace import Workspace
from tests.helpers import free_ports, wait_for
from tests.patient_http import patient_client
from tests.stack.office import finish
from tests.stack.servers import PgBouncer

POOL_SIZE = 50  # as in the docs
LOAD = "import mlflow; print(mlflow.pyfunc.load_model('models:/voice-title@challenger').predict([{'title': 'Rice'}]))"


@contextmanager
def pooler(office, **settings):
    with tempfile.TemporaryDirectory() as folder:
        server = PgBouncer(Path(folder), office.team.database, **settings)
        try:
            server.start()
            yield server
        finally:
            server.stop()


def workspace_behind(server, office):
    return Workspace.at(office.folder / "pooled", office.team.model_copy(update={"database": server.url}))


def test_a_team_that_began_without_one_goes_on_in_session_mode(office, sample, offers):
    office.run("laptop", "train", "voice", "--data", office.put("catalog.csv", sample[:100]), "--system=rules")
    ports = dict(zip(("prefect", "mlflow", "review"), free_ports(3), strict=True))
    office.flags += ["--set", f"ports={ports}", "--set", "review.voice={products: 5, raters: 1}"]
    with pooler(office, pool_mode="session", default_pool_size=POOL_SIZE) as server:
        office.variables["SHELFTALK_DATABASE"] = server.url
        with office.start("server", "up") as up:
            prefect, mlflow, review = (up.stdout.readline().split()[-1] for _ in ports)
            office.run("laptop", "search", "--data", office.put("listings.csv", offers[:300]), "--system=rf-bow")
            assert "is open" in office.run("laptop", "review", "open", "voice", "--trial")
            client = patient_client()
            assert client.get(review, follow_redirects=True).status_code == 200
            assert client.post(f"{prefect}api/flow_runs/count").json() == 2
            models = client.get(f"{mlflow.partition('#')[0]}api/2.0/mlflow/registered-models/search")
            assert [model["name"] for model in models.json()["registered_models"]] == ["voice-title"]
        uri = json.loads(office.run("laptop", "status", "--json"))["tracking_uri"]
        with office.python("program", "-c", LOAD, MLFLOW_TRACKING_URI=uri) as program:
            assert "rice" in finish(program)
        assert "unsupported" not in (server.folder / "log").read_text()
    assert office.ask("SELECT * FROM optuna.trials") and office.ask("SELECT * FROM reviews.rounds")
    assert not office.ask("SELECT * FROM pg_tables WHERE schemaname = 'public'")


def test_a_new_team_gets_its_schemas_and_locks_though_the_pooler_drops_options(office, sample):
    with pooler(office, pool_mode="session", ignore_startup_parameters="options,search_path") as server:
        office.run("laptop", "ingest", office.put("catalog.csv", sample[:50]), SHELFTALK_DATABASE=server.url)
        workspace = workspace_behind(server, office)
        with workspace.lock("up"), pytest.raises(InputError, match="already running"), workspace.lock("up", wait=False):
            pass
        wait_for(lambda: not office.ask("SELECT * FROM pg_locks WHERE locktype = 'advisory'"))
    assert office.ask("SELECT * FROM mlflow.runs") and office.ask("SELECT * FROM prefect.flow_run")
    assert not office.ask("SELECT * FROM pg_tables WHERE schemaname = 'public'")


def test_a_pool_that_is_too_small_is_named(office):
    with pooler(office, pool_mode="session", default_pool_size=2, query_wait_timeout=2) as server:
        workspace = workspace_behind(server, office)
        with workspace.lock("one"), workspace.lock("two"):
            with pytest.raises(OutageError, match="pool_size"):
                Reviews(workspace)
            with pytest.raises(OutageError, match="pool_size"), workspace.lock("three"):
                pass


@pytest.mark.parametrize("mode", ["transaction", "statement"])
@pytest.mark.parametrize("round_robin", [0, 1])
def test_a_mode_that_shares_sessions_is_refused_before_anything_is_locked(office, mode, round_robin):
    with pooler(office, pool_mode=mode, server_round_robin=round_robin, min_pool_size=4) as server:
        workspace = workspace_behind(server, office)
        for _ in range(10):  # meanwhile the pool fills
            with pytest.raises(InputError, match="pool_mode = session"), workspace.lock("flow"):
                pass
        assert not office.ask("SELECT * FROM pg_locks WHERE locktype = 'advisory'")
