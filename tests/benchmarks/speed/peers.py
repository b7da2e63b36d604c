"""What a user would run instead of ours. Each is made from a folder, and turns rows into titles.

They get what favors them: batches of like length, and every core in the way that suits their engine.
"""

import os

from shelftalk import source_text

# As in examples/flan-t5, which CTranslate2 must run without, or torch would count towards its memory.
_LONGEST_INPUT, _LONGEST_TITLE = 128, 48  # in pieces
_PAPER_TITLE = 15


def source_of(row):
    return source_text(row).lower()


def _in_transformers(network, tokenizer, at_once, **options):
    def write(rows):
        texts, titles = [source_of(row) for row in rows], {}
        order = sorted(range(len(texts)), key=lambda at: len(tokenizer.tokenize(texts[at])))
        for first in range(0, len(order), at_once):
            members = order[first : first + at_once]
            given = tokenizer(
                [texts[at] for at in members],
                padding=True,
                truncation=True,
                max_length=_LONGEST_INPUT,
                return_token_type_ids=False,
                return_tensors="pt",
            )
            found = network.generate(**given, **options)
            titles.update(zip(members, tokenizer.batch_decode(found, skip_special_tokens=True), strict=True))
        return [titles[at] for at in range(len(rows))]

    return write


def _flan(folder):
    from tests.benchmarks.speed import flan  # it imports torch, which would count towards the other peers' memory

    return flan.load(folder)


def flan_in_transformers(folder):
    system = _flan(folder)
    return lambda rows: [candidates[0].text if candidates else "" for candidates in system.predict(rows)]


def flan_for_products(folder, length):
    """It has not learned this task, so its titles are held to a length."""
    system = _flan(folder)
    lengths = {"min_new_tokens": int(length), "max_new_tokens": int(length)}
    return _in_transformers(system.network, system.tokenizer, 16, num_beams=4, **lengths)


def flan_in_ctranslate2(folder):
    from ctranslate2 import Translator
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(folder / "transformers" / "tokenizer.json"))
    tokenizer.enable_truncation(_LONGEST_INPUT)
    cores = len(os.sched_getaffinity(0))
    # A batch on each core is its fastest way with a file, and all cores together with one title.
    engines = {
        many: Translator(str(folder / "ctranslate2"), compute_type="int8", inter_threads=inter, intra_threads=intra)
        for many, inter, intra in ((True, cores, 1), (False, 1, cores))
    }

    def write(rows):
        pieces = [tokenizer.encode(source_of(row)).tokens for row in rows]
        options = {"beam_size": 1, "max_batch_size": 64, "max_decoding_length": _LONGEST_TITLE}
        found = engines[len(rows) > 1].translate_batch(pieces, **options)
        return [tokenizer.decode([tokenizer.token_to_id(piece) for piece in each.hypotheses[0]]) for each in found]

    return write


def paper_size(folder):
    """With random weights. `folder` is a model of ours, whose word pieces are BERT's."""
    from transformers import BertConfig, EncoderDecoderConfig, EncoderDecoderModel, PreTrainedTokenizerFast

    decoder = BertConfig(num_hidden_layers=8, num_attention_heads=8, intermediate_size=2048)
    network = EncoderDecoderModel(EncoderDecoderConfig.from_encoder_decoder_configs(BertConfig(), decoder)).eval()
    tokenizer = PreTrainedTokenizerFast(tokenizer_file=str(folder / "tokenizer.json"), pad_token="[PAD]")
    options = {"decoder_start_token_id": tokenizer.encode("")[0], "pad_token_id": tokenizer.pad_token_id}
    return _in_transformers(network, tokenizer, 32, num_beams=5, max_new_tokens=_PAPER_TITLE, **options)
