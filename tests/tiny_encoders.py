"""Random encoders of each family, with tokenizers that are trained on the spot, so that the tests download nothing."""

import math

from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, processors, trainers

POSITIONS = 66
_PIECES = 500
_SPACE = "\u2581"  # as Metaspace marks it
# The tokenizers know these and no other characters, except that byte-level BPE knows all.
_ALPHABET = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.,;'-&/()%[]<>ñ"
_SPECIAL = {"cls_token": "<s>", "pad_token": "<pad>", "sep_token": "</s>", "unk_token": "<unk>", "mask_token": "<mask>"}
TOKENIZERS = ("wordpiece", "cased wordpiece", "byte-level", "unigram", "uncased unigram")

_SIZES = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2}
_WIDTH = {"intermediate_size": 128}
_RELATIVE_POSITIONS = {"relative_attention": True, "pos_att_type": ["p2c", "c2p"], "position_buckets": 8}
# For each model type, its tokenizer and what is particular to its config.
ENCODERS = {
    "albert": ("uncased unigram", _WIDTH | {"embedding_size": 16}),
    "bert": ("unigram", _WIDTH),
    "camembert": ("unigram", _WIDTH | {"type_vocab_size": 1}),
    "deberta-v2": ("unigram", _WIDTH | _RELATIVE_POSITIONS | {"position_biased_input": False}),
    "distilbert": ("wordpiece", {"hidden_dim": 128}),
    "electra": ("cased wordpiece", _WIDTH | {"embedding_size": 16}),
    "modernbert": ("byte-level", _WIDTH | {"local_attention": 16}),
    "mpnet": ("wordpiece", _WIDTH),
    "roberta": ("byte-level", _WIDTH | {"type_vocab_size": 1}),
    "xlm-roberta": ("unigram", _WIDTH | {"type_vocab_size": 1}),
}


def train_tokenizer(kind, sample):
    """The trainers of WordPiece and Unigram give other pieces and ids in each run. So all take those of BPE's."""
    titles = [row["voice_title"] for row in sample[:300] if set(row["voice_title"]) <= {" ", *_ALPHABET}]
    each_in_both_places = " ".join(character * 2 for character in _ALPHABET)
    texts = [*titles, each_in_both_places]
    if kind == "byte-level":
        tokenizer = _byte_level(texts)
    elif kind.endswith("unigram"):
        tokenizer = _unigram(texts, normalizers.BertNormalizer() if kind.startswith("uncased") else None)
    else:
        tokenizer = _word_piece(texts, normalizers.BertNormalizer(lowercase=kind == "wordpiece"))
    tokenizer.add_special_tokens(list(_SPECIAL.values()))
    tokenizer.post_processor = processors.BertProcessing(("</s>", 2), ("<s>", 0))
    return tokenizer


def _train_bpe(texts, normalizer, pre_tokenizer, **options):
    tokenizer = Tokenizer(models.BPE())
    tokenizer.normalizer = normalizer
    tokenizer.pre_tokenizer = pre_tokenizer
    options |= {"vocab_size": _PIECES, "special_tokens": list(_SPECIAL.values()), "show_progress": False}
    tokenizer.train_from_iterator(texts, trainers.BpeTrainer(**options))
    return tokenizer


def _learned_pieces(texts, normalizer, pre_tokenizer):
    """The characters, and then the commonest pieces first. Those that begin a word have the mark of a space."""
    tokenizer = _train_bpe(texts, normalizer, pre_tokenizer)
    return [tokenizer.id_to_token(at) for at in range(len(_SPECIAL), tokenizer.get_vocab_size())]


def _byte_level(texts):
    splitter = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer = _train_bpe(texts, None, splitter, initial_alphabet=splitter.alphabet())
    tokenizer.decoder = decoders.ByteLevel()
    return tokenizer


def _unigram(texts, normalizer):
    splitter = pre_tokenizers.Metaspace()
    scores = dict.fromkeys(_SPECIAL.values(), 0.0)
    for rank, piece in enumerate(_learned_pieces(texts, normalizer, splitter)):
        scores[piece] = -math.log(_PIECES + rank)
    tokenizer = Tokenizer(models.Unigram(list(scores.items()), unk_id=list(scores).index("<unk>")))
    tokenizer.normalizer = normalizer
    tokenizer.pre_tokenizer = splitter
    tokenizer.decoder = decoders.Metaspace()
    return tokenizer


def _word_piece(texts, normalizer):
    splitter = pre_tokenizers.BertPreTokenizer()
    learned = _learned_pieces(texts, normalizer, pre_tokenizers.Sequence([splitter, pre_tokenizers.Metaspace()]))
    learned.remove(_SPACE)
    characters = [piece for piece in learned if len(piece) == 1]
    marked = [piece.removeprefix(_SPACE) if piece.startswith(_SPACE) else f"##{piece}" for piece in learned]
    pieces = dict.fromkeys([*_SPECIAL.values(), *characters, *marked])
    tokenizer = Tokenizer(models.WordPiece({piece: at for at, piece in enumerate(pieces)}, unk_token="<unk>"))
    tokenizer.normalizer = normalizer
    tokenizer.pre_tokenizer = splitter
    tokenizer.decoder = decoders.WordPiece()
    return tokenizer


def save_tokenizer(tokenizer, folder, **changes):
    from transformers import PreTrainedTokenizerFast

    PreTrainedTokenizerFast(tokenizer_object=tokenizer, **_SPECIAL | changes).save_pretrained(folder)


def save_tiny_encoder(model_type, folder, sample, **changes):
    """With no pretraining heads."""
    import torch
    from transformers import AutoConfig, AutoModel

    kind, particular = ENCODERS[model_type]
    tokenizer = train_tokenizer(kind, sample)
    save_tokenizer(tokenizer, folder)
    common = {"vocab_size": tokenizer.get_vocab_size(), "pad_token_id": 1, "max_position_embeddings": POSITIONS}
    torch.manual_seed(0)
    config = AutoConfig.for_model(model_type, **_SIZES | common | particular | changes)
    AutoModel.from_config(config).save_pretrained(folder)
    return str(folder)
