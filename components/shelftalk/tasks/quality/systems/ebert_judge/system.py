"""`ebert-judge` as a system."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np

from shelftalk.core.system import Job
from shelftalk.data.rows import Row
from shelftalk.tasks.quality.features import NAMES
from shelftalk.tasks.quality.systems.ebert_judge.examples import EACH_ISSUE, GOOD, ExampleMaker
from shelftalk.tasks.quality.systems.ebert_judge.settings import EbertJudgeSettings
from shelftalk.tasks.quality.systems.ebert_judge.stored import ReadyNetwork, StoredNetwork
from shelftalk.tasks.quality.systems.explaining import ExplainingJudge
from shelftalk.tasks.quality.systems.judge import LogOdds

_FEATURES = "features.json"


class EbertJudge(ExplainingJudge):
    settings_type = EbertJudgeSettings
    uses_ebert = True

    def __init__(self, network: ReadyNetwork, features: Sequence[str], settings: EbertJudgeSettings) -> None:
        self.network = network
        self.maker = ExampleMaker(network.tokenizer, features, min(settings.max_pieces, network.max_positions))

    @classmethod
    def learn(cls, job: Job, settings: EbertJudgeSettings) -> Self:
        from shelftalk.tasks.quality.systems.ebert_judge.training import train_network  # a stored model needs no torch

        return cls(train_network(job, NAMES, settings), NAMES, settings)

    def score(self, items: Sequence[Row]) -> LogOdds:
        log_odds = self.network.classifier.log_odds(self.maker.make(items))
        issues = log_odds[:, EACH_ISSUE]
        knows_no_issue = np.isneginf(issues).all()
        return LogOdds(log_odds[:, GOOD], None if knows_no_issue else issues)

    def write(self, folder: Path) -> None:
        self.network.save(folder)
        (folder / _FEATURES).write_text(json.dumps(self.maker.features))

    @classmethod
    def read(cls, folder: Path, settings: EbertJudgeSettings) -> Self:
        features = json.loads((folder / _FEATURES).read_text())
        return cls(StoredNetwork(folder, len(features), settings), features, settings)
