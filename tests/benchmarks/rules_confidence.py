"""Fits the confidence of `rules` to the bundled products: python -m tests.benchmarks.rules_confidence

Run it after changing the rules, and copy what it prints into tasks/voice/systems/rules/system.py.
"""

from shelftalk.data.bundled import FILES
from shelftalk.tasks.voice.metrics.lost_facts import lost_facts
from shelftalk.tasks.voice.systems.confidence import Confidence
from shelftalk.tasks.voice.systems.rules.system import CONFIDENCE, say
from shelftalk.tasks.voice.task import VOICE
from shelftalk.text.lexicon import default_lexicon
from shelftalk.text.reader import Reader
from tests.benchmarks.speed.trainings import read_examples

if __name__ == "__main__":
    reader = Reader(default_lexicon())
    rows = [row for file in FILES for row in read_examples(VOICE, file)]
    said = [say(reader.read(row)) for row in rows]
    right = [not lost_facts(each.title, row["voice_title"], row) for each, row in zip(said, rows, strict=True)]
    neutral = Confidence(weights=dict.fromkeys(CONFIDENCE.weights, 0.0))
    print(repr(neutral.fitted([each.risks for each in said], right)))
