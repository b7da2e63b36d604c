"""`ebert-pointer`: the eBERT encoder says which words stay, and a shallow decoder puts them in order.

The decoder can only copy whole words of the input's readings, or add function words.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from shelftalk.common.errors import InputError
from shelftalk.core.results import Candidate, Candidates
from shelftalk.core.system import Job, System
from shelftalk.data.rows import Row
from shelftalk.nn.pointer.stored import ReadyPointer, StoredPointer
from shelftalk.tasks.voice.checks.fact_check import faults
from shelftalk.tasks.voice.metrics.lost_facts import lost_facts
from shelftalk.tasks.voice.systems.confidence import Confidence
from shelftalk.tasks.voice.systems.pointer.cover import Cover
from shelftalk.tasks.voice.systems.pointer.examples import ExampleMaker, closed_list
from shelftalk.tasks.voice.systems.pointer.settings import PointerSettings
from shelftalk.tasks.voice.systems.pointer.writer import Writer, WrittenTitle
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.reader import reader_of

_CLOSED_LIST = "closed-list.json"
_CONFIDENCE = "confidence.json"
_COVER = "cover.json"
# What the fit on the validation titles starts from, and stays near if they are few.
_USUAL_CONFIDENCE = Confidence(bias=1.0, weights={"dropped": -0.4, "amount": -3.0, "order": -1.0, "length": 0.0})
# The chance that parting two neighbors of the input cuts no name in two. The fit cannot see that: it ignores order.
_HARMLESS_CUT = 0.97


class EbertPointer(System[Candidates]):
    settings_type = PointerSettings
    uses_ebert = True
    uses_bundled = True

    def __init__(
        self, pointer: ReadyPointer, closed: list[str], cover: Cover | None, settings: PointerSettings, lexicon: Lexicon
    ) -> None:
        """`cover` is that of the settings, suited to the number of labels."""
        self._pointer = pointer
        maker = ExampleMaker(pointer.tokenizer, closed, min(settings.max_pieces, pointer.max_positions))
        self.writer = Writer(pointer.network, maker, reader_of(lexicon), cover, settings.search, settings.sure)
        self.confidence = _USUAL_CONFIDENCE

    @classmethod
    def fit(cls, job: Job, settings: PointerSettings) -> Self:
        from shelftalk.tasks.voice.systems.pointer.training import train_pointer  # a stored model needs no torch

        if not settings.cover:
            raise InputError("setting systems.ebert-pointer.cover: it cannot be null")
        closed = closed_list(job.lexicon)
        pointer = train_pointer(job, closed, settings)
        system = cls(pointer, closed, settings.cover.for_labels(len(job.train)), settings, job.lexicon)
        system.calibrate(job.val)
        return system

    def calibrate(self, rows: Sequence[Row]) -> None:
        """Fits the confidence to the titles that would be served for labelled `rows`."""
        reader = self.writer.reader
        risks = []
        right = []
        for row, titles in zip(rows, self.writer.write(rows), strict=True):
            passing = (title for title in titles if not faults(title.text, reader.read(row), reader))
            if served := next(passing, None):
                risks.append(served.risks)
                right.append(not lost_facts(served.text, row["voice_title"], row))
        self.confidence = _USUAL_CONFIDENCE.fitted(risks, right)

    def predict(self, rows: Sequence[Row]) -> list[Candidates]:
        return [[self._candidate(title) for title in titles] for titles in self.writer.write(rows)]

    def _candidate(self, title: WrittenTitle) -> Candidate:
        if not title.risks:
            return Candidate(title.text, title.probability)
        return Candidate(title.text, self.confidence.of(title.risks) * _HARMLESS_CUT ** title.risks["cuts"])

    def save(self, folder: Path) -> None:
        self._pointer.save(folder)
        (folder / _CLOSED_LIST).write_text(json.dumps(self.writer.maker.closed))
        if self.writer.cover:
            (folder / _COVER).write_text(self.writer.cover.model_dump_json())
            (folder / _CONFIDENCE).write_text(self.confidence.model_dump_json())

    @classmethod
    def load(cls, folder: Path, settings: PointerSettings, lexicon: Lexicon) -> Self:
        closed = json.loads((folder / _CLOSED_LIST).read_text())
        pointer = StoredPointer(folder, settings.served_spec(closed))
        cover = Cover.model_validate_json((folder / _COVER).read_text()) if settings.cover else None
        system = cls(pointer, closed, cover, settings, lexicon)
        if cover:
            system.confidence = Confidence.model_validate_json((folder / _CONFIDENCE).read_text())
        return system
