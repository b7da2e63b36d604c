"""Refusing an encoder that a training would fail on, or learn nothing from."""

from tokenizers import Tokenizer

from shelftalk.nn.encoder.families import max_positions
from shelftalk.nn.encoder.files import UnusableError, has_weights_here, is_within_reach, refusing, require_safetensors
from shelftalk.nn.encoder.loading import load_config, load_whole_tokenizer, load_without_heads
from shelftalk.nn.encoder.vocabulary import Vocabulary, adapt_to_titles

_FEWEST_POSITIONS = 32  # with fewer, most titles would be cut short
# Of a model's embeddings, the share that its own tokenizer uses. Models round their number up, but not by much.
_LEAST_SHARE_USED = 2 / 3
_SOME_WORDS = "unsalted oatmeal crackers"
_START_AND_END = 2


def check_encoder(name: str, *, for_pretraining: bool = False) -> None:
    """It fetches the config and the tokenizer. The weights are large, so it checks them only if they are here."""
    with refusing(name):
        if not is_within_reach(name):
            return  # a worker may reach a hub that this machine cannot, and loading names any other cause
        config = load_config(name)
        require_safetensors(name)
        positions = max_positions(config.to_dict())
        if positions < _FEWEST_POSITIONS:
            raise UnusableError(f"it reads only {positions} pieces at once, and titles need {_FEWEST_POSITIONS}")

        whole = load_whole_tokenizer(name)
        adapt_to_titles(whole.backend_tokenizer)
        _check_size(whole.backend_tokenizer, config.vocab_size)
        _check_pieces(whole.backend_tokenizer)
        if for_pretraining and whole.mask_token_id is None:
            raise UnusableError("its tokenizer has no mask token, which pretraining needs. Set pretraining.steps=0")

        # The weights of a model that comes with its own code seldom fit transformers' class, so those are fetched.
        if has_weights_here(name) or hasattr(config, "auto_map"):
            load_without_heads(name, config)


def _check_size(tokenizer: Tokenizer, embeddings: int) -> None:
    pieces = tokenizer.get_vocab().values()
    # For a model with no tokenizer's files, transformers makes a tokenizer of the special tokens alone.
    if set(pieces) <= tokenizer.get_added_tokens_decoder().keys():
        raise UnusableError("it has no tokenizer. Save its tokenizer in the same folder")
    size = max(pieces) + 1
    if not _LEAST_SHARE_USED * embeddings <= size <= embeddings:
        raise UnusableError(f"its tokenizer does not fit it: that has {size:,} pieces, and the model {embeddings:,}")


def _check_pieces(tokenizer: Tokenizer) -> None:
    if len(tokenizer.encode("").ids) != _START_AND_END:
        raise UnusableError("its tokenizer does not put one token before a text and one after it, as [CLS] and [SEP]")
    if len(Vocabulary(tokenizer).round_trip(_SOME_WORDS).split()) != len(_SOME_WORDS.split()):
        raise UnusableError("its tokenizer does not mark where words begin. Use WordPiece, byte-level BPE or Unigram")
