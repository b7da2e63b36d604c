"""`ptrnet`: `seq2seq` that can also copy a word of its input, in its vocabulary or not."""

from typing import ClassVar

from pydantic import PositiveInt

from shelftalk.common.settings import Settings
from shelftalk.tasks.voice.systems.paper.seq2seq import Seq2Seq, Seq2SeqSettings


class PtrNetSettings(Seq2SeqSettings):
    # It learns to copy unknown words only if training has many.
    fewest_uses: PositiveInt = 5


class PtrNet(Seq2Seq):
    settings_type: ClassVar[type[Settings]] = PtrNetSettings
    copies = True
