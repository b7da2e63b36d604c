"""All that a store holds, read without the backup's own code, in a form that is equal in a store and its copy."""

import hashlib
import re
import tempfile
from pathlib import Path

import optuna
from mlflow import MlflowClient
from sqlalchemy import MetaData, NullPool, create_engine

from shelftalk.storage.files import fetched
from shelftalk.tasks.table import TASKS

_ADDED_BY_A_RESTORE = ("restored_by", "earlier_run_id", "chosen_by_gate")


def everything_in(workspace):
    client = MlflowClient(workspace.url("mlflow"), workspace.url("mlflow"))
    experiment = client.get_experiment_by_name(workspace.team.prefixed("shelftalk")).experiment_id
    runs = [run for run in client.search_runs([experiment]) if run.info.run_name not in ("restore", "snapshots")]
    names = {run.info.run_id: f"<{run.info.run_name} at {run.info.start_time}>" for run in runs}
    assert len(set(names.values())) == len(runs)

    def portable(value):
        """An id of another store stays as it is, and so makes a difference."""
        text = re.sub(r"[0-9a-f]{32}", lambda found: names.get(found[0], found[0]), repr(value))
        text = text.replace(f"#/experiments/{experiment}/", "#/experiments/<ours>/")
        return text.replace(str(workspace.store), "<store>")

    return {
        "runs": {names[run.info.run_id]: portable(_run(client, run)) for run in runs},
        "models": {name: portable(_model(client, workspace, task)) for name, task in TASKS.items()},
        "reviews": {name: portable(rows) for name, rows in tables_of(workspace).items()},
        "trials": _trials(workspace),
        "files": _files(workspace),
    }


def _tags(tags):
    return sorted((name, value) for name, value in tags.items() if name not in _ADDED_BY_A_RESTORE)


def _run(client, run):
    info = run.info
    metrics = {}
    for name in sorted(run.data.metrics):
        points = client.get_metric_history(info.run_id, name)
        metrics[name] = sorted((point.step, point.timestamp, str(point.value)) for point in points)
    inputs = sorted(
        (used.dataset.name, used.dataset.digest, used.dataset.source, [(tag.key, tag.value) for tag in used.tags])
        for used in run.inputs.dataset_inputs
    )
    with tempfile.TemporaryDirectory() as folder:
        client.download_artifacts(info.run_id, "", folder)
        files = [(str(file.relative_to(folder)), _content(file)) for file in sorted(Path(folder).rglob("*"))]
    params = sorted(run.data.params.items())
    return info.status, info.end_time, info.user_id, _tags(run.data.tags), params, metrics, inputs, files


def _content(file):
    if file.is_dir():
        return None
    return file.read_text() if file.name == "verdict.txt" else hashlib.sha1(file.read_bytes()).hexdigest()


def _model(client, workspace, task):
    name = workspace.team.prefixed(task.model_name)
    if not client.search_registered_models(f"name = '{name}'"):
        return None
    model = client.get_registered_model(name)
    versions = sorted(
        (int(version.version), version.run_id, version.description or "", _tags(version.tags))
        for version in client.search_model_versions(f"name = '{name}'")
    )
    aliases = sorted((alias, int(number)) for alias, number in model.aliases.items())
    return model.description or "", _tags(model.tags), aliases, versions


def tables_of(workspace):
    with create_engine(workspace.url("reviews"), poolclass=NullPool).connect() as connection:
        tables = MetaData()
        tables.reflect(connection)
        return {
            name: sorted((sorted(row.items()) for row in connection.execute(table.select()).mappings()), key=repr)
            for name, table in tables.tables.items()
        }


def _trials(workspace):
    if not workspace.has("optuna"):
        return {}
    storage = optuna.storages.RDBStorage(workspace.url("optuna"), {"poolclass": NullPool})
    return {
        name: [
            (trial.params, trial.distributions, trial.user_attrs, trial.value)
            for trial in optuna.load_study(study_name=name, storage=storage).trials
        ]
        for name in optuna.get_all_study_names(storage)
    }


def _files(workspace):
    found = {}
    for folder, pattern in (("snapshots", "*.parquet"), ("refresh", "*.parquet"), ("refresh", "state.json")):
        for place in (workspace.store / folder).rglob(pattern):
            with fetched(place) as file:
                found[str(place).removeprefix(str(workspace.store))] = _content(file)
    return found
