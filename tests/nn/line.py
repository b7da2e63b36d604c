"""The smallest network, in a module that a worker process can import."""

import torch
from torch import nn

from shelftalk.nn.network import Network, ParameterGroup
from shelftalk.nn.training.batches import Data
from shelftalk.nn.training.loop import train
from shelftalk.nn.training.schedules import noam


class Line(Network):
    def __init__(self, dropout=0.0):
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.slope, self.offset = nn.Parameter(torch.tensor([0.0])), nn.Parameter(torch.tensor([0.0]))

    def losses(self, batch):
        return {"loss": (self.slope * self.dropout(batch["x"]) + self.offset - batch["y"]).square().mean()}


def points(train_points, val_points):
    def collate(pairs):
        return dict(zip("xy", torch.tensor(pairs).T, strict=True))

    return Data(lambda _: train_points, len(train_points), val_points, collate)


def fit_line(training, run, dropout=0.0, xs=range(12)):
    torch.manual_seed(0)
    network = Line(dropout)
    data = points([(x / 4, x / 2 + 1) for x in xs], [(1.0, 1.0)])
    kept = train(network, [ParameterGroup("all", list(network.parameters()), noam(0.5, 5))], data, training, run)
    return [network.slope.item(), network.offset.item(), kept["val_loss"]]
