"""Two workspaces that share an MLflow server, each with its own history."""

import json
from pathlib import Path

from shelftalk.core.limits import Limits
from shelftalk.lifecycle.gate.history import Champions
from shelftalk.lifecycle.gate.promotion import PromotionRequest
from shelftalk.lifecycle.gate.stages import judge_round
from shelftalk.lifecycle.ingestion import ingest_dataset
from shelftalk.storage.settings import Team
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.product.task import PRODUCT
from shelftalk.training.context import start_run
from shelftalk.training.pipeline import train_task
from shelftalk.training.runner import Runner
from shelftalk.training.settings import TrainingSettings
from shelftalk_flows.cli import main
from tests.helpers import write_csv
from tests.mlflow_server import mlflow_server


def train(workspace, system):
    with start_run("train product", TrainingSettings(), workspace) as context:
        train_task(Runner(context), PRODUCT, ingest_dataset(context, PRODUCT.table, "offers.csv"), [system])


def override(workspace, by):
    with start_run("promote product", TrainingSettings(), workspace) as context:
        judge_round(context, PRODUCT, Limits(), None, PromotionRequest(by, "a launch"))


def test_each_adds_to_the_descriptions_and_a_third_can_compare(tmp_path, offers, capsys):
    write_csv(Path("offers.csv"), offers)
    with mlflow_server(tmp_path / "server") as url:
        team = Team(mlflow=url, prefix="shop-")
        anns = Workspace.at("ann", team)
        bos = Workspace.at("bo", team)
        train(anns, "consensus")
        override(anns, "ann")
        train(bos, "slot-values")
        override(bos, "bo")

        champions = Champions(PRODUCT, bos)
        first, second = (champions.tracker.client.get_model_version(champions.registry.name, n) for n in "12")
        assert f"offers.csv: {len(offers):,} rows" in first.description
        assert "**Promoted by override** by ann" in first.description and "**Replaced**" in first.description
        assert "outside the gate" not in first.description
        assert "consensus:1" in second.description and "Read the verdict" in second.description

        capsys.readouterr()
        flags = ["--workspace", "cy", "--set", f"team.mlflow={url}", "--set", "team.prefix=shop-"]
        assert main(["compare", "product", "champion", "1", "--json", *flags]) == 0
        found = json.loads(capsys.readouterr().out)
        assert f"sbleu {found['metrics']['sbleu']['difference']:+.3f}" in second.description
