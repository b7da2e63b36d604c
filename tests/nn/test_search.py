import itertools
import math

import pytest
import torch

from shelftalk.nn.decoding.generator import beam_search
from shelftalk.nn.decoding.search import length_penalty
from shelftalk.nn.settings import Search


class Bigrams:
    """Token 0 starts and ends. Each example brings its own table of next-token probabilities."""

    start_token = end_token = 0

    def start(self, batch):
        return batch

    def step(self, tokens, state):
        return state["table"][torch.arange(len(tokens)), tokens[:, 0]].log()[:, None], state


def search(tables, allowed=None, **settings):
    return beam_search(Bigrams(), {"table": tables}, Search(**{"alpha": 0, "min_length": 1} | settings), allowed)


GARDEN_PATH = torch.tensor([[[0, 0.6, 0.4], [0.4, 0.3, 0.3], [0.9, 0.05, 0.05]]])


def test_a_wider_beam_finds_what_greedy_misses():
    [[greedy]], [[best, _]] = search(GARDEN_PATH, beam=1), search(GARDEN_PATH, beam=2)
    assert (greedy.tokens, math.exp(greedy.log_probability)) == ((1,), pytest.approx(0.6 * 0.4))
    assert (best.tokens, math.exp(best.log_probability)) == ((2,), pytest.approx(0.4 * 0.9))


@pytest.mark.parametrize("alpha", [0, 0.95])
def test_a_beam_wide_enough_ranks_all_sequences_as_enumeration_does(alpha):
    tables = torch.rand(5, 3, 3, generator=torch.Generator().manual_seed(0)).softmax(-1)
    everything = [tokens for length in (2, 3, 4) for tokens in itertools.product((1, 2), repeat=length)]
    for table, found in zip(tables, search(tables, beam=28, min_length=2, max_length=4, alpha=alpha), strict=True):
        scores = {
            tokens: sum(math.log(table[a, b]) for a, b in itertools.pairwise((0, *tokens, 0)))
            / ((6 + len(tokens)) / 6) ** alpha
            for tokens in everything
        }
        assert {hypothesis.tokens for hypothesis in found} == set(everything)
        assert [scores[h.tokens] for h in found] == pytest.approx(sorted(scores.values(), reverse=True), abs=1e-5)


def test_greedy_finds_what_a_beam_of_one_does():
    tables = torch.rand(40, 4, 4, generator=torch.Generator().manual_seed(0)).softmax(-1)
    tables[0, :, 0] = 0  # it can never end
    lengths = {"beam": 1, "min_length": 2, "max_length": 5}
    found = search(tables, **lengths)
    assert found == search(tables, allowed=lambda _: True, **lengths)
    assert found[0] == [] and len({len(each.tokens) for [each] in found[1:]}) > 1


def test_ranking_by_the_mean_prefers_a_longer_title_of_likelier_words():
    tables = torch.tensor([[[0, 1, 0], [0.45, 0, 0.55], [0.7, 0, 0.3]]])
    by_sum, by_mean = (search(tables, beam=2, ranking=ranking)[0][0].tokens for ranking in ("penalty", "mean"))
    assert (by_sum, by_mean) == ((1,), (1, 2))  # 0.45 against 0.385; their roots are 0.67 and 0.73


def test_a_veto_moves_on_to_the_next_token():
    [[found]] = search(GARDEN_PATH, allowed=lambda tokens: 1 not in tokens, beam=1)
    assert found.tokens == (2,)


def test_the_length_penalty():
    assert length_penalty(1, 0.95) == 1
    assert length_penalty(7, 0.95) == pytest.approx(1.9319, abs=1e-4)
