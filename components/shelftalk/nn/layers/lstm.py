"""Running an LSTM over a padded batch."""

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence


def run_lstm(lstm: nn.LSTM, inputs: Tensor, mask: Tensor) -> tuple[Tensor, tuple[Tensor, Tensor]]:
    """The output at every place, and the state and cell after each row's last real place."""
    packed = pack_padded_sequence(inputs, mask.sum(1).cpu(), batch_first=True, enforce_sorted=False)
    # Always in float32: on a CPU with only AVX2, torch's LSTM fails in mixed precision.
    with torch.autocast(inputs.device.type, enabled=False):
        outputs, last = lstm(packed)
    padded, _ = pad_packed_sequence(outputs, batch_first=True, total_length=inputs.size(1))
    return padded, last
