"""`flan-t5`: voice titles by a fine-tuned T5. It uses only Shelftalk's public names."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import torch
import transformers
from huggingface_hub import snapshot_download
from pydantic import PositiveFloat, PositiveInt
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer, LogitsProcessor, LogitsProcessorList

from shelftalk import (
    Candidate,
    Candidates,
    InputError,
    Job,
    Lexicon,
    Row,
    Settings,
    System,
    Training,
    source_text,
    train_network,
)

_LONGEST_INPUT = 128  # in word pieces
_PAD = 0  # in every T5
_NO_LOSS = -100  # a label that transformers skips
_ROWS_AT_ONCE = 64

transformers.logging.set_verbosity_error()  # it would warn of flan-t5's own config at every load
transformers.logging.disable_progress_bar()


class FlanSettings(Settings):
    model: str = "google/flan-t5-small"  # a T5 with safetensors: a Hugging Face name, or a folder
    rate: PositiveFloat = 1e-3
    training: Training = Training(epochs=3, validate_every=200, clip_gradients=1.0)
    longest_title: PositiveInt = 48  # in word pieces


class FlanT5(System[Candidates]):
    settings_type = FlanSettings
    uses_bundled = True
    profiles = {
        "smoke": {"training": {"steps": 4, "examples_per_batch": 8, "keep": "last"}, "longest_title": 24},
        "quick": {"training": {"steps": 200, "examples_per_batch": 16}},
    }

    def __init__(self, network: Any, tokenizer: Any, settings: FlanSettings) -> None:
        self.network = network
        self.tokenizer = tokenizer
        self.settings = settings

    @classmethod
    def fit(cls, job: Job, settings: FlanSettings) -> Self:
        torch.manual_seed(job.seed)
        try:
            system = cls.load(_fetch(settings.model), settings, job.lexicon)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot load the T5 '{settings.model}': {str(error).splitlines()[0]}") from error
        train_network(
            system.network,
            job,
            settings.training,
            train=[system._example(row) for row in (*job.train, *job.bundled)],
            val=[system._example(row) for row in job.val],
            collate=_collate,
            loss=lambda batch: system.network(**batch, use_cache=False).loss,
            rate=settings.rate,
        )
        return system

    def predict(self, rows: Sequence[Row]) -> list[Candidates]:
        sources = [self._source(row) for row in rows]
        # Padding costs as much as text, so a batch has inputs of like length.
        shortest_first = sorted(range(len(rows)), key=lambda at: len(sources[at]))
        written: dict[int, Candidates] = {}
        for first in range(0, len(rows), _ROWS_AT_ONCE):
            places = shortest_first[first : first + _ROWS_AT_ONCE]
            written.update(zip(places, self._write([sources[at] for at in places]), strict=True))
        return [written[at] for at in range(len(rows))]

    def save(self, folder: Path) -> None:
        self.network.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)

    @classmethod
    def load(cls, folder: Path, settings: FlanSettings, lexicon: Lexicon) -> Self:
        # Dropout would slow a training of a few epochs, in time and in steps.
        network = AutoModelForSeq2SeqLM.from_pretrained(
            folder, use_safetensors=True, trust_remote_code=False, dtype="float32", dropout_rate=0.0
        )
        return cls(network, AutoTokenizer.from_pretrained(folder, trust_remote_code=False), settings)

    def _source(self, row: Row) -> list[int]:
        text = source_text(row).lower()
        pieces: list[int] = self.tokenizer.encode(text, truncation=True, max_length=_LONGEST_INPUT)
        return pieces

    def _example(self, row: Row) -> "_Example":
        return _Example(self._source(row), self.tokenizer.encode(row["voice_title"]))

    def _write(self, sources: Sequence[list[int]]) -> list[Candidates]:
        """Greedily. A title's confidence is the probability that the network gives to it."""
        probabilities = _Probabilities(len(sources), self.tokenizer.eos_token_id)
        pieces = self.network.generate(
            **_inputs(sources),
            num_beams=1,
            do_sample=False,
            max_new_tokens=self.settings.longest_title,
            logits_processor=LogitsProcessorList([probabilities]),
        )
        titles = self.tokenizer.batch_decode(pieces, skip_special_tokens=True)
        found = zip(titles, probabilities.of_titles.tolist(), probabilities.ended.tolist(), strict=True)
        # A title that is cut off has lost its last words. With no candidate, Shelftalk serves a fallback.
        return [[Candidate(title, probability)] if ended else [] for title, probability, ended in found]


def _fetch(model: str) -> Path:
    """Never a pickle, which the hub has beside the safetensors."""
    if Path(model).is_dir():
        return Path(model)
    return Path(snapshot_download(model, allow_patterns=["*.json", "*.model", "*.safetensors"]))


@dataclass
class _Example:
    source: list[int]
    target: list[int]

    def __len__(self) -> int:
        return len(self.source)


def _collate(examples: Sequence[_Example]) -> dict[str, Tensor]:
    labels = _padded([example.target for example in examples], _NO_LOSS)
    return {**_inputs([example.source for example in examples]), "labels": labels}


def _inputs(sources: Sequence[list[int]]) -> dict[str, Tensor]:
    pieces = _padded(sources, _PAD)
    return {"input_ids": pieces, "attention_mask": pieces != _PAD}


def _padded(rows: Sequence[list[int]], value: int) -> Tensor:
    return pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=value)


class _Probabilities(LogitsProcessor):
    """Watches a greedy search. Asking `generate` for its scores would keep the whole vocabulary for every step."""

    def __init__(self, titles: int, end_piece: int) -> None:
        self.of_titles = torch.ones(titles)
        self.ended = torch.zeros(titles, dtype=torch.bool)
        self._end_piece = end_piece

    def __call__(self, input_ids: torch.LongTensor, scores: torch.FloatTensor) -> torch.FloatTensor:
        best = scores.softmax(dim=-1).max(dim=-1)
        self.of_titles *= best.values.masked_fill(self.ended, 1.0)
        self.ended |= best.indices == self._end_piece
        return scores
