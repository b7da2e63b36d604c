"""`ebert-pointer`: the eBERT encoder, and a shallow decoder that can only copy whole words or add function words."""

import json
import math
import random
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Self

from pydantic import Field, PositiveFloat, PositiveInt
from tokenizers import Tokenizer

from shelftalk.errors import InputError
from shelftalk.nn import pointer_files
from shelftalk.nn.exported import ExportedPointer
from shelftalk.nn.pointer_example import PointerExample
from shelftalk.nn.settings import DecoderSize, Search, Training
from shelftalk.progress import tell
from shelftalk.settings import Settings
from shelftalk.system import Candidate, Job, Row, System
from shelftalk.text.grammar import article
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.reading import Reader, Reading, reader_of
from shelftalk.voice.fact_check import faults
from shelftalk.voice.pointer_examples import ExampleMaker, closed_list
from shelftalk.voice.variation import Chances, Variation

# torch takes seconds to import, and an exported network does not need it.
if TYPE_CHECKING:
    from transformers import BertModel

    from shelftalk.nn.pointer import Pointer

CLOSED_LIST = "closed-list.json"


class PointerSettings(Settings):
    training: Training = Training(epochs=20, validate_every=300, keep="last", clip_gradients=1.0)
    decoder: DecoderSize = DecoderSize(layers=1, width=128, heads=4, feed_forward=384, dropout=0.1)
    search: Search = Search(beam=4, alpha=0.6, min_length=1, max_length=28, examples_per_batch=256)
    # The greedy title stands if it is this likely and passes the fact check. Only the others get the beam.
    sure: float = Field(default=0.1, ge=0, le=1)
    encoder_layers: PositiveInt | None = 2  # that are kept, from the lowest up; all if None
    encoder_feed_forward: PositiveInt | None = 128  # neurons that each of them keeps; all if None
    encoder_rate: PositiveFloat = 6e-4
    decoder_rate: PositiveFloat = 2e-3
    encoder_dropout: float = Field(default=0.05, ge=0, lt=1)
    label_smoothing: float = Field(default=0.02, ge=0, lt=1)
    max_pieces: int = Field(default=80, ge=16, le=512)
    vary: Chances = Chances()


class EbertPointer(System):
    settings_type = PointerSettings
    uses_ebert = True
    uses_bundled = True

    def __init__(
        self,
        network: "Pointer | ExportedPointer",
        save_network: pointer_files.Saver,
        maker: ExampleMaker,
        settings: PointerSettings,
        lexicon: Lexicon,
    ) -> None:
        self.network, self._save_network, self.maker, self.settings = network, save_network, maker, settings
        self.reader = reader_of(lexicon)

    @classmethod
    def fit(cls, job: Job, settings: PointerSettings) -> Self:
        import torch

        from shelftalk.nn.batches import Data
        from shelftalk.nn.encoder import load_encoder
        from shelftalk.nn.pointer import collate
        from shelftalk.nn.pruning import narrow
        from shelftalk.nn.training import fine_tune

        torch.manual_seed(job.seed)
        encoder, tokenizer = load_encoder(job.encoder, settings.encoder_dropout, settings.encoder_layers)
        maker = _maker(tokenizer, encoder.config.max_position_embeddings, closed_list(job.lexicon), settings)
        reader = reader_of(job.lexicon)
        labelled = [*job.train, *job.bundled]
        lessons = [(row, lesson) for row in labelled if (lesson := _faithful_example(row, maker, reader))]
        if not (rows := [row for row, _ in lessons]):
            raise InputError("no training label passes the fact check: is `voice_title` the right column?")
        job.logger.log_metrics({"labels_left_out": len(labelled) - len(rows)})
        tell(f"  learning from {len(rows):,} of {len(labelled):,} labels; the rest fail the fact check")
        variation = Variation(rows, settings.vary, job.lexicon)

        def draw_epoch(rng: random.Random) -> list[PointerExample]:
            return [
                ((new := variation.vary(row, rng)) != row and _faithful_example(new, maker, reader)) or unchanged
                for row, unchanged in lessons
            ]

        val = [maker.make(reader.read(row), row["voice_title"]) for row in job.val]
        data = Data(draw_epoch, len(rows), val, collate)
        narrow(encoder, settings.encoder_feed_forward, typical := data.typical_batches())
        network = _network(maker, settings, encoder)
        fine_tune(network, encoder, (settings.encoder_rate, settings.decoder_rate), data, settings.training, job)
        return cls(network, pointer_files.exporting(network, tokenizer, typical), maker, settings, job.lexicon)

    def predict(self, rows: Sequence[Row]) -> list[list[Candidate]]:
        given = [(reading := self.reader.read(row), self.maker.make(reading)) for row in rows]
        found = self._titles(given, self.settings.search.model_copy(update={"beam": 1}))
        unsure = [at for at, (reading, _) in enumerate(given) if not self._stands(found[at], reading)]
        for at, candidates in zip(
            unsure, self._titles([given[at] for at in unsure], self.settings.search), strict=True
        ):
            found[at] = candidates
        return found

    def _stands(self, greedy: list[Candidate], reading: Reading) -> bool:
        return any(c.confidence >= self.settings.sure and not faults(c.text, reading, self.reader) for c in greedy)

    def _titles(self, given: Sequence[tuple[Reading, PointerExample]], search: Search) -> list[list[Candidate]]:
        found = self.network.generate([example for _, example in given], search)
        return [
            [
                Candidate(with_article([example.choices[token] for token in tokens], reading), math.exp(score))
                for tokens, score in hypotheses
            ]
            for (reading, example), hypotheses in zip(given, found, strict=True)
        ]

    def save(self, folder: Path) -> None:
        self._save_network(folder)
        (folder / CLOSED_LIST).write_text(json.dumps(self.maker.closed))

    @classmethod
    def load(cls, folder: Path, settings: PointerSettings, lexicon: Lexicon) -> Self:
        closed = json.loads((folder / CLOSED_LIST).read_text())
        maker = _maker(*pointer_files.load_tokenizer(folder), closed, settings)
        network = pointer_files.load_network(folder, ExportedPointer, partial(_network, maker, settings))
        return cls(network, pointer_files.copying(folder), maker, settings, lexicon)


def _maker(tokenizer: Tokenizer, places: int, closed: list[str], settings: PointerSettings) -> ExampleMaker:
    return ExampleMaker(tokenizer, closed, min(settings.max_pieces, places))


def _network(maker: ExampleMaker, settings: PointerSettings, encoder: "BertModel") -> "Pointer":
    from shelftalk.nn.pointer import Pointer

    return Pointer(encoder, settings.decoder, len(maker.closed), settings.label_smoothing)


def _faithful_example(row: Row, maker: ExampleMaker, reader: Reader) -> PointerExample | None:
    """A label that drops a fact would teach the model titles that can never be served."""
    example = maker.make(reading := reader.read(row), row["voice_title"])
    return None if faults(" ".join(example.choices[at] for at in example.target[:-1]), reading, reader) else example


def with_article(words: list[str], reading: Reading) -> str:
    """Join the words. A leading article follows the next word's sound, unless it opens a name: "a and w"."""
    opens_name = f" {' '.join(words[:2])} " in f" {' '.join(token.text for token in reading.tokens)} "
    if len(words) > 1 and words[0] in ("a", "an") and not opens_name:
        return " ".join([article(words[1]), *words[1:]])
    return " ".join(words)
