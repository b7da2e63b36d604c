"""Random encoders of each family, with tokenizers that are trained on the spot, so that the tests download nothing."""

from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, processors, trainers

POSITIONS = 66
_PIECES = 500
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
    options = {"vocab_size": _PIECES, "special_tokens": list(_SPECIAL.values()), "show_progress": False}
    if kind == "byte-level":
        tokenizer = Tokenizer(models.BPE())
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        tokenizer.decoder = decoders.ByteLevel()
        trainer = trainers.BpeTrainer(initial_alphabet=pre_tokenizers.ByteLevel.alphabet(), **options)
    elif kind.endswith("unigram"):
        tokenizer = Tokenizer(models.Unigram())
        if kind.startswith("uncased"):
            tokenizer.normalizer = normalizers.BertNormalizer()
        tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
        tokenizer.decoder = decoders.Metaspace()
        trainer = trainers.UnigramTrainer(unk_token="<unk>", **options)
    else:
        tokenizer = Tokenizer(models.WordPiece(unk_token="<unk>"))
        tokenizer.normalizer = normalizers.BertNormalizer(lowercase=kind == "wordpiece")
        tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
        tokenizer.decoder = decoders.WordPiece()
        trainer = trainers.WordPieceTrainer(**options)
    titles = [row["voice_title"] for row in sample[:300] if set(row["voice_title"]) <= {" ", *_ALPHABET}]
    each_in_both_places = " ".join(character * 2 for character in _ALPHABET)
    tokenizer.train_from_iterator([*titles, each_in_both_places], trainer)
    tokenizer.post_processor = processors.BertProcessing(("</s>", 2), ("<s>", 0))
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
