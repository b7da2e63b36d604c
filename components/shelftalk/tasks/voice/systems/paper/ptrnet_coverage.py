"""`ptrnet-coverage`: the best `ptrnet`, trained further with a loss for attending to a word again."""

from typing import Self

import torch
from pydantic import NonNegativeFloat, PositiveFloat
from safetensors.torch import load_file

from shelftalk.core.system import Job
from shelftalk.nn.network import WEIGHTS
from shelftalk.nn.settings import Training
from shelftalk.tasks.voice.systems.paper.ptrnet import PtrNet
from shelftalk.tasks.voice.systems.paper.seq2seq import RecurrentSettings


class CoverageSettings(RecurrentSettings):
    training: Training = Training(epochs=2, validate_every=150, clip_gradients=2.0)
    rate: PositiveFloat = 5e-4
    coverage_weight: NonNegativeFloat = 1.0


class PtrNetCoverage(PtrNet):
    settings_type = CoverageSettings
    starts_from = "ptrnet"

    @classmethod
    def fit(cls, job: Job, settings: CoverageSettings) -> Self:
        assert job.start
        torch.manual_seed(job.seed)
        system = cls.like(job.start, settings, job.lexicon)
        # The weights for coverage are new, so `ptrnet` has none.
        system.network.load_state_dict(system.network.state_dict() | load_file(job.start / WEIGHTS))
        return system.learn(job)
