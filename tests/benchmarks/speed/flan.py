"""The system of examples/flan-t5, fine-tuned on the same labels as our model, and converted for CTranslate2."""

import math
import sys
from pathlib import Path

from shelftalk.text.lexicon import default_lexicon

sys.path.insert(0, str(Path(__file__).parents[3] / "examples" / "flan-t5"))  # so that it need not be installed
import shelftalk_flan_t5 as example


def train(job, epochs, folder):
    steps_per_epoch = math.ceil(len(job.train) / example.FlanSettings().training.examples_per_batch)
    settings = example.FlanSettings.parse({"training": {"epochs": epochs, "validate_every": steps_per_epoch}})
    example.FlanT5.fit(job, settings).save(folder / "transformers")


def load(folder):
    return example.FlanT5.load(folder / "transformers", example.FlanSettings(), default_lexicon())


def convert(folder):
    from ctranslate2.converters import TransformersConverter  # only `make bench` installs it

    TransformersConverter(str(folder / "transformers")).convert(str(folder / "ctranslate2"), quantization="int8")
