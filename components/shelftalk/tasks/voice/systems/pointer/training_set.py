"""What the pointer learns from: the shop's labels and the bundled ones, less those that the fact check refuses."""

import math
import random
from typing import NamedTuple

from shelftalk.common.errors import InputError
from shelftalk.common.progress import tell
from shelftalk.core.system import Job
from shelftalk.data.label_source import is_pinned
from shelftalk.data.rows import Row
from shelftalk.nn.pointer.example import PlannedExample
from shelftalk.tasks.voice.checks.fact_check import faults
from shelftalk.tasks.voice.systems.pointer.examples import ExampleMaker
from shelftalk.tasks.voice.systems.pointer.inputs import InputWord, all_words
from shelftalk.tasks.voice.systems.pointer.plans import labelled, with_distinct_forms, with_extra_words
from shelftalk.tasks.voice.systems.pointer.variation import Chances, Variation
from shelftalk.text.amounts import amounts_bought
from shelftalk.text.reader import reader_of

# A few labels of the shop's own are repeated up to this share of the bundled ones, so that its style is learned.
_OWN_SHARE = 0.25
_MOST_REPEATS = 12
_LISTED_COLUMNS = ("id", "title", "brand", "container", "size", "voice_title")  # of a label that is left out


class _Labelled(NamedTuple):
    row: Row
    bundled: bool
    words: list[InputWord]
    example: PlannedExample
    faults: list[str]


class TrainingSet:
    def __init__(self, job: Job, maker: ExampleMaker, vary: Chances, extra_words: float) -> None:
        self._maker = maker
        self._extra_words = extra_words
        self._reader = reader_of(job.lexicon)
        own = self._own(job)
        # The mark lets the model tell the bundled style from the shop's. With no labels there is only one.
        bundled = [self._make(row, bundled=bool(own)) for row in job.bundled]
        bundled = [each for each in bundled if not each.faults]
        repeats = math.ceil(_OWN_SHARE * len(bundled) / max(len(own), 1))
        repeats = min(max(repeats, 1), _MOST_REPEATS)
        self._items = own * repeats + bundled
        self._variation = Variation([each.row for each in own + bundled], vary, job.lexicon)
        self.val = [self._make(row, bundled=False).example for row in job.val]

    def __len__(self) -> int:
        return len(self._items)

    def _own(self, job: Job) -> list[_Labelled]:
        """A label that loses a fact would teach titles that can never be served."""
        made = [self._make(row, bundled=False) for row in job.train]
        usable = [each for each in made if not each.faults]
        has_a_column_of_labels = not all(is_pinned(row, "voice_title") for row in job.train)
        if not usable and (has_a_column_of_labels or not job.bundled):
            raise InputError("no training label passes the fact check: is `voice_title` the right column?")
        job.logger.log_metrics({"labels_left_out": len(made) - len(usable)})
        if left_out := [each for each in made if each.faults]:
            job.logger.log_rows("labels_left_out_rows", [_as_listed(each) for each in left_out])
            tell(f"  {len(left_out):,} of {len(made):,} labels fail the fact check: the run lists them, with reasons")
        return usable

    def _make(self, row: Row, *, bundled: bool) -> _Labelled:
        parse = self._reader.read(row)
        words = self._maker.fit_encoder(all_words(parse, bundled=bundled))
        example = with_distinct_forms(self._maker.make(words, parse.lexicon, row["voice_title"]))
        # The label as far as the input's readings can give it.
        title = " ".join(example.choices[at] for at in example.target[:-1])
        said = self._reader.read_spoken(title, parse)
        bought = {amount.number for amount in amounts_bought(said.tokens, said.amounts, parse.lexicon)}
        planned = labelled(example, words, bought, parse)
        return _Labelled(row, bundled, words, planned, faults(title, parse, self._reader))

    def draw_epoch(self, rng: random.Random) -> list[PlannedExample]:
        return [self._draw(item, rng) for item in self._items]

    def _draw(self, item: _Labelled, rng: random.Random) -> PlannedExample:
        item = self._varied(item, rng)
        if rng.random() < self._extra_words:
            return with_extra_words(item.example, item.words, rng)
        return item.example

    def _varied(self, item: _Labelled, rng: random.Random) -> _Labelled:
        """The item itself, if its variation would fail the fact check."""
        row = self._variation.vary(item.row, rng)
        if row == item.row:
            return item
        varied = self._make(row, bundled=item.bundled)
        return item if varied.faults else varied


def _as_listed(item: _Labelled) -> dict[str, str]:
    reason = "; ".join(f"it {fault}" for fault in item.faults)
    return {column: item.row.get(column, "") for column in _LISTED_COLUMNS} | {"reason": reason}
