"""A random BERT with no pretraining heads, so that the tests download nothing."""

from collections import Counter

from shelftalk.text.clean import loose_words


def save_tiny_bert(folder, sample):
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    words = Counter(word for row in sample for word in loose_words(row["voice_title"] + " " + row["description"]))
    signs = "abcdefghijklmnopqrstuvwxyz0123456789.,;'-&/()"
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *signs, *(f"##{sign}" for sign in signs[:36])]
    pieces += [word for word, _ in words.most_common(600) if word not in pieces and word.isalnum()]
    BertTokenizer({piece: at for at, piece in enumerate(pieces)}).save_pretrained(folder)
    torch.manual_seed(0)
    size = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 64}
    BertModel(BertConfig(vocab_size=len(pieces), max_position_embeddings=128, **size)).save_pretrained(folder)
    return str(folder)
