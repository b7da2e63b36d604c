from shelftalk.lifecycle.review.database import Reviews
from shelftalk.lifecycle.review.rounds import open_round
from shelftalk.storage.workspace import Workspace
from shelftalk_flows.cli import main
from tests.training.shop import ShopFolder


class Shop(ShopFolder):
    """It works through the commands, and so through Prefect."""

    def __init__(self, folder, rows, encoder):
        super().__init__(folder, rows)
        self.flags = ["--workspace", str(self.workspace), "--config", "smoke", "--set", f"encoder={encoder}"]

    def noticing(self, task, sheet):
        """The filled sheet of a rater who finds the planted titles."""
        with Reviews(Workspace.at(self.workspace)).transaction() as session:
            planted = {item.code for item in open_round(session, task).items if item.planted}
        assert bool(planted) == (task != "quality")
        low = "2" if task == "voice" else "bad"
        return [row | {"score": low} if row["item"] in planted else row for row in sheet]

    def stages_run_by(self, *command):
        before = len(self.runs())
        assert main([*command, *self.flags]) == 0
        return self.stages_since(before)
