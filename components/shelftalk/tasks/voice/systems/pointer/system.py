"""`ebert-pointer`: the eBERT encoder says which words stay, and a shallow decoder puts them in order.

The decoder can only copy whole words of the input's readings, or add function words.
"""

import json
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from pydantic import Field, PositiveFloat, PositiveInt
from tokenizers import Tokenizer

from shelftalk.common.errors import InputError
from shelftalk.common.settings import Settings
from shelftalk.core.results import Candidate, Candidates
from shelftalk.core.system import Job, System
from shelftalk.data.rows import Row
from shelftalk.nn.export.runtime import ExportedCoveringPointer, ExportedPointer
from shelftalk.nn.pointer import files as pointer_files
from shelftalk.nn.settings import DecoderSize, Search, Training
from shelftalk.tasks.voice.checks.fact_check import faults
from shelftalk.tasks.voice.metrics.lost_facts import lost_facts
from shelftalk.tasks.voice.systems.confidence import Confidence
from shelftalk.tasks.voice.systems.pointer.cover import Cover
from shelftalk.tasks.voice.systems.pointer.examples import ExampleMaker, closed_list
from shelftalk.tasks.voice.systems.pointer.variation import Chances
from shelftalk.tasks.voice.systems.pointer.writer import Draft, Writer
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.reader import reader_of

# torch takes seconds to import, and an exported network does not need it.
if TYPE_CHECKING:
    from transformers import BertModel

    from shelftalk.nn.pointer.network import Pointer

CLOSED_LIST, CONFIDENCE, COVER = "closed-list.json", "confidence.json", "cover.json"
# What the fit on the validation titles starts from, and stays near if they are few.
_USUAL_CONFIDENCE = Confidence(bias=1.0, weights={"dropped": -0.4, "amount": -3.0, "order": -1.0, "length": 0.0})
# The chance that parting two neighbors of the input cuts no name in two. The fit cannot see that: it ignores order.
_HARMLESS_CUT = 0.97


class PointerSettings(Settings):
    training: Training = Training(epochs=8, validate_every=500, keep="last", clip_gradients=1.0)
    decoder: DecoderSize = DecoderSize(layers=2, width=256, heads=4, feed_forward=512, dropout=0.1)
    search: Search = Search(beam=4, alpha=0.6, min_length=1, max_length=28, examples_per_batch=256)
    cover: Cover | None = Cover()  # None in a version of format 1, whose network follows no plan
    # The greedy title stands if it is this likely and passes the fact check. Only the others get the beam.
    sure: float = Field(default=0.3, ge=0, le=1)
    encoder_layers: PositiveInt | None = None  # that are kept, from the lowest up; all if None
    encoder_feed_forward: PositiveInt | None = None  # neurons that each of them keeps; all if None
    encoder_rate: PositiveFloat = 3e-4
    decoder_rate: PositiveFloat = 1e-3
    encoder_dropout: float = Field(default=0.1, ge=0, lt=1)
    label_smoothing: float = Field(default=0.02, ge=0, lt=1)
    max_pieces: int = Field(default=96, ge=16, le=512)
    vary: Chances = Chances()


class EbertPointer(System[Candidates]):
    settings_type = PointerSettings
    uses_ebert = True
    uses_bundled = True

    def __init__(
        self,
        network: Any,
        save_network: pointer_files.Saver,
        maker: ExampleMaker,
        settings: PointerSettings,
        cover: Cover | None,
        lexicon: Lexicon,
    ) -> None:
        """`cover` is that of the settings, suited to the number of labels."""
        self._save_network = save_network
        self.writer = Writer(network, maker, reader_of(lexicon), cover, settings.search, settings.sure)
        self.confidence = _USUAL_CONFIDENCE

    @classmethod
    def fit(cls, job: Job, settings: PointerSettings) -> Self:
        import torch

        from shelftalk.nn.encoder.loading import load_encoder
        from shelftalk.nn.encoder.pruning import narrow
        from shelftalk.nn.pointer.covering import collate
        from shelftalk.nn.training.batches import Data
        from shelftalk.nn.training.loop import fine_tune
        from shelftalk.tasks.voice.systems.pointer.training_set import TrainingSet

        if not settings.cover:
            raise InputError("setting systems.ebert-pointer.cover: it cannot be null")
        torch.manual_seed(job.seed)
        encoder, tokenizer = load_encoder(job.encoder, settings.encoder_dropout, settings.encoder_layers)
        maker = _maker(tokenizer, encoder.config.max_position_embeddings, closed_list(job.lexicon), settings)
        examples = TrainingSet(job, maker, settings.vary, settings.cover.extra_words)
        data = Data(examples.draw_epoch, len(examples), examples.val, collate)
        narrow(encoder, settings.encoder_feed_forward, typical := data.typical_batches())
        network = _network(maker, settings, encoder)
        fine_tune(network, encoder, (settings.encoder_rate, settings.decoder_rate), data, settings.training, job)
        cover = settings.cover.for_labels(len(job.train))
        system = cls(network, pointer_files.exporting(network, tokenizer, typical), maker, settings, cover, job.lexicon)
        system.calibrate(job.val)
        return system

    def calibrate(self, rows: Sequence[Row]) -> None:
        """On the titles that would be served for labelled `rows`."""
        reader = self.writer.reader
        risks, right = [], []
        for row, drafts in zip(rows, self.writer.write(rows), strict=True):
            passing = (draft for draft in drafts if not faults(draft.text, reader.read(row), reader))
            if served := next(passing, None):
                risks.append(served.risks)
                right.append(not lost_facts(served.text, row["voice_title"], row))
        self.confidence = _USUAL_CONFIDENCE.fitted(risks, right)

    def predict(self, rows: Sequence[Row]) -> list[Candidates]:
        return [[self._candidate(draft) for draft in drafts] for drafts in self.writer.write(rows)]

    def _candidate(self, draft: Draft) -> Candidate:
        if not draft.risks:
            return Candidate(draft.text, draft.probability)
        return Candidate(draft.text, self.confidence.of(draft.risks) * _HARMLESS_CUT ** draft.risks["cuts"])

    def save(self, folder: Path) -> None:
        self._save_network(folder)
        (folder / CLOSED_LIST).write_text(json.dumps(self.writer.maker.closed))
        if self.writer.cover:
            (folder / COVER).write_text(self.writer.cover.model_dump_json())
            (folder / CONFIDENCE).write_text(self.confidence.model_dump_json())

    @classmethod
    def load(cls, folder: Path, settings: PointerSettings, lexicon: Lexicon) -> Self:
        closed = json.loads((folder / CLOSED_LIST).read_text())
        maker = _maker(*pointer_files.load_tokenizer(folder), closed, settings)
        fast = ExportedCoveringPointer if settings.cover else ExportedPointer
        network = pointer_files.load_network(folder, fast, partial(_network, maker, settings))
        cover = Cover.model_validate_json((folder / COVER).read_text()) if settings.cover else None
        system = cls(network, pointer_files.copying(folder), maker, settings, cover, lexicon)
        if cover:
            system.confidence = Confidence.model_validate_json((folder / CONFIDENCE).read_text())
        return system


def _maker(tokenizer: Tokenizer, places: int, closed: list[str], settings: PointerSettings) -> ExampleMaker:
    return ExampleMaker(tokenizer, closed, min(settings.max_pieces, places))


def _network(maker: ExampleMaker, settings: PointerSettings, encoder: "BertModel") -> "Pointer":
    from shelftalk.nn.pointer.covering import CoveringPointer
    from shelftalk.nn.pointer.network import Pointer

    kind = CoveringPointer if settings.cover else Pointer
    return kind(encoder, settings.decoder, len(maker.closed), settings.label_smoothing)
