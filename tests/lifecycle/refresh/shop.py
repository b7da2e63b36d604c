"""A shop that refreshes its titles and rates them, with no Prefect. The ratings are made up."""

from shelftalk.core.question import Answer
from shelftalk.lifecycle.gate.history import Champions
from shelftalk.lifecycle.gate.opening import open_review
from shelftalk.lifecycle.gate.promotion import PromotionRequest
from shelftalk.lifecycle.gate.stages import check_guards, judge_round
from shelftalk.lifecycle.refresh.pipeline import refresh
from shelftalk.lifecycle.review.ratings import rate
from shelftalk.lifecycle.review.rounds import open_round
from shelftalk.lifecycle.review.settings import RoundSize
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.voice.task import VOICE
from shelftalk.training.pipeline import raise_failures
from tests.helpers import read_csv
from tests.training.shop import LibraryShop


class RefreshingShop(LibraryShop):
    @property
    def champions(self):
        return Champions(VOICE, Workspace.at(self.workspace))

    def refresh(self, rows, *settings):
        self.export(rows)
        with self.running("refresh", settings) as runner:
            _, outcomes = refresh(runner, runner.context.settings, self.catalog, output=str(self.folder / "out"))
            raise_failures(runner.context, outcomes)
        return self.report()

    def report(self):
        return (self.folder / "out" / "report.txt").read_text()

    def models_of_the_titles(self):
        return {row["model"] for row in read_csv(self.folder / "out" / "voice.csv")}

    def open_round(self, version):
        open_review(self.champions, RoundSize(products=20, raters=1), seed=0, reference=str(version))

    def rate_well(self):
        """As a rater who likes every title but the planted ones."""
        with self.champions.locked() as session:
            for item in open_round(session, "voice").items:
                rate(item, "ann", Answer(2 if item.planted else 5, (), ""))

    def promote(self, override=None, reference=None):
        with self.running("promote voice") as runner:
            limits = runner.context.settings.gate["voice"]
            guards = check_guards(runner.context, VOICE, limits)
            decision = judge_round(runner.context, VOICE, limits, guards, PromotionRequest("ann", override, reference))
        assert decision.promoted, decision.verdict
        return decision.verdict
