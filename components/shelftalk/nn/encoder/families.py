"""The kinds of encoder that can be used. It imports no torch.

transformers' Auto classes build and run all of them. This table has the little that those cannot tell. A kind is listed
only if the tests export it, because tracing an unknown network can give a wrong graph with no error.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple


class FeedForward(NamedTuple):
    """The names of a layer's two feed-forward parts, and of their width in the config."""

    first: str
    second: str
    width: str = "intermediate_size"


class Family(NamedTuple):
    feed_forward: FeedForward = FeedForward("intermediate.dense", "output.dense")
    positions_follow_padding: bool = False  # the first position's number is the padding id plus one


_LIKE_BERT = Family()
_LIKE_ROBERTA = Family(positions_follow_padding=True)

# By the `model_type` of their configs.
FAMILIES = {
    "albert": Family(FeedForward("ffn", "ffn_output")),
    "bert": _LIKE_BERT,
    "camembert": _LIKE_ROBERTA,
    "deberta-v2": _LIKE_BERT,
    "distilbert": Family(FeedForward("ffn.lin1", "ffn.lin2", "hidden_dim")),
    "electra": _LIKE_BERT,
    "modernbert": Family(FeedForward("mlp.Wi", "mlp.Wo")),
    "mpnet": _LIKE_ROBERTA,
    "roberta": _LIKE_ROBERTA,
    "xlm-roberta": _LIKE_ROBERTA,
}


def max_positions(config: Mapping[str, Any]) -> int:
    """The most pieces that the encoder can read."""
    positions: int = config["max_position_embeddings"]
    if FAMILIES[config["model_type"]].positions_follow_padding:
        positions -= config["pad_token_id"] + 1
    return positions
