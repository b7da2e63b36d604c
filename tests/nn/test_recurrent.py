import math

import pytest
import torch

from shelftalk.nn.networks.pairs import Pair, collate
from shelftalk.nn.networks.recurrent import END, AdditiveAttention, Recurrent, RecurrentSize, coverage_loss, mix

SIZE = RecurrentSize(embedding=4, width=3)
PAIRS = [Pair([3, 6, 4, 6, 7], [6, 7, 5, END]), Pair([4, 6], [6, END])]  # 6 and 7 are outside a vocabulary of 6


@torch.no_grad()
def test_attention_worked_by_hand():
    attention = AdditiveAttention(width=1, covers=True)
    attention.of_state.weight[:] = torch.tensor([[1.0], [0.0]])
    attention.of_state.bias[:] = torch.tensor([0.0, 0.5])
    attention.of_coverage[:] = torch.tensor([-1.0, 0.0])
    attention.score.weight[:] = torch.tensor([2.0, 1.0])
    keys, coverage = torch.tensor([[[0.5, 0.0], [0.0, -0.5], [9.0, 9.0]]]), torch.tensor([[0.0, 0.5, 0.0]])
    found = attention(keys, torch.tensor([[0.5]]), coverage, torch.tensor([[True, True, False]]))
    # The scores are 2 tanh(1) + tanh(0.5) = 1.9853, and 2 tanh(0) + tanh(0) = 0.
    assert found[0].tolist() == pytest.approx([0.8792, 0.1208, 0], abs=1e-4)


def test_the_mixed_distribution_worked_by_hand():
    gate, generated = torch.tensor([[[math.log(1 / 3)]]]), torch.tensor([[[0.2, 0.8]]])  # p_gen is a quarter
    found = mix(gate, generated, torch.tensor([[[0.1, 0.4, 0.5]]]), source=torch.tensor([[1, 2, 2]]))
    assert found[0, 0].tolist() == pytest.approx([0.05, 0.2 + 0.075, 0.675, 0, 0])


def test_the_coverage_loss_worked_by_hand():
    attentions = torch.tensor([[[0.9, 0.1], [0.6, 0.4], [0.2, 0.8]]])
    assert coverage_loss(attentions)[0].tolist() == pytest.approx([0, 0.6 + 0.1, 0.2 + 0.5])


def plain_losses(network, pair):
    """One example, one word and one position at a time. Yields each step's loss."""
    weigh, embed = network.attention, lambda word: network.embedding.weight[word if word < 6 else 2]
    memory, (state, cell) = network.encoder(torch.stack([embed(word) for word in pair.source]))
    state, cell = network.first_state(state.flatten()).relu(), network.first_cell(cell.flatten()).relu()
    context, paid = torch.zeros(6), torch.zeros(len(memory))
    for before, word in zip([0, *pair.target], pair.target, strict=False):
        fed = network.feed(torch.cat([embed(before), context]))
        state, cell = network.decoder(fed, (state, cell))
        sums = [
            weigh.of_memory(h) + weigh.of_state(state) + weigh.of_coverage * c
            for h, c in zip(memory, paid, strict=True)
        ]
        attention = torch.cat([weigh.score(each.tanh()) for each in sums]).softmax(0)
        context = attention @ memory
        p_gen = network.gate(torch.cat([context, state, fed])).sigmoid()
        generated = network.out(torch.cat([context, state])).softmax(0)[word] if word < 6 else 0
        copied = sum(share for share, held in zip(attention, pair.source, strict=True) if held == word)
        yield -math.log(p_gen * generated + (1 - p_gen) * copied) + 0.7 * sum(map(min, attention, paid))
        paid = paid + attention


@torch.no_grad()
def test_a_padded_batch_has_the_loss_of_a_plain_implementation():
    torch.manual_seed(0)
    network = Recurrent(6, SIZE, copies=True, coverage_weight=0.7)
    for weights in network.parameters():
        weights.normal_()
    steps = [loss.item() for pair in PAIRS for loss in plain_losses(network, pair)]
    assert network.losses(collate(PAIRS))["loss"].item() == pytest.approx(sum(steps) / len(steps), rel=1e-4)


@pytest.mark.parametrize("bias", [-30.0, 30.0])
def test_a_saturated_gate_gives_a_finite_loss_and_is_pushed_back(bias):
    torch.manual_seed(0)
    network = Recurrent(6, SIZE, copies=True)
    network.gate.bias.data.fill_(bias)
    loss = network.losses(collate(PAIRS))["loss"]
    loss.backward()
    assert loss.isfinite()
    assert network.gate.bias.grad.item() * math.copysign(1, bias) > 0.4
