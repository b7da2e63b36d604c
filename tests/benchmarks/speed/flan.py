"""flan-t5-small, fine-tuned on the same labels as our model, and converted for CTranslate2."""

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from shelftalk.nn.network import Network
from shelftalk.nn.settings import Training
from shelftalk.nn.tensors import IGNORE, pad
from shelftalk.nn.training.batches import Data
from shelftalk.nn.training.loop import PeakRates, fine_tune
from tests.benchmarks.speed.peers import FLAN, source_of

_RATE = 1e-3


class _Pair(list):
    """Its length is the source's, by which batches are made."""

    def __init__(self, source, target):
        super().__init__(source)
        self.target = target


class _Flan(Network):
    def __init__(self):
        super().__init__()
        # Dropout would slow a training of a few epochs, in time and in steps.
        self.t5 = AutoModelForSeq2SeqLM.from_pretrained(FLAN, use_safetensors=True, dropout_rate=0.0)

    def losses(self, batch):
        return {"loss": self.t5(**batch, use_cache=False).loss}


def _collate(pairs):
    pieces = pad(pairs, 0)
    return {"input_ids": pieces, "attention_mask": pieces != 0, "labels": pad([p.target for p in pairs], IGNORE)}


def train(job, epochs, folder):
    torch.manual_seed(job.seed)
    tokenizer, network = AutoTokenizer.from_pretrained(FLAN), _Flan()
    examples, val = (
        [_Pair(tokenizer.encode(source_of(row)), tokenizer.encode(row["voice_title"])) for row in rows]
        for rows in (job.train, job.val)
    )
    training = Training(epochs=epochs, validate_every=-(-len(examples) // 32), keep="best", clip_gradients=1.0)
    data = Data(lambda _: examples, len(examples), val, _collate)
    fine_tune(network, network.t5.encoder, PeakRates(_RATE, _RATE), data, training, job)
    for part in (network.t5, tokenizer):
        part.save_pretrained(folder / "transformers")


def convert(folder):
    from ctranslate2.converters import TransformersConverter  # only `make bench` installs it

    TransformersConverter(str(folder / "transformers")).convert(str(folder / "ctranslate2"), quantization="int8")
