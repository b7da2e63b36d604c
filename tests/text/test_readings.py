import random
import re

import pytest

from shelftalk.text.clean import plain
from shelftalk.text.lexicon import load_lexicon
from shelftalk.text.readings import SPAN_CLASSES
from shelftalk.text.scanner import Scanner
from shelftalk.text.spans import spoken
from tests.helpers import messy_title

EXAMPLES = [(each, text, said) for each in SPAN_CLASSES for text, said in each.examples.items()]


@pytest.fixture(scope="module")
def scanner(lexicon):
    return Scanner(lexicon)


def shown(span):
    readings = list(dict.fromkeys(map(spoken, span.readings)))
    return readings[0] if len(readings) == 1 else f"[{'|'.join(readings)}]"


@pytest.mark.parametrize(("kind", "text", "said"), EXAMPLES, ids=[f"{kind.name}: {text}" for kind, text, _ in EXAMPLES])
def test_each_class_reads_its_own_examples(scanner, kind, text, said):
    assert " ".join(filter(None, map(shown, scanner.spans(text)))) == said


@pytest.mark.parametrize("kind", SPAN_CLASSES, ids=lambda kind: kind.name)
def test_each_class_is_needed_for_one_of_its_examples(lexicon, kind, monkeypatch):
    others = [each for each in SPAN_CLASSES if each is not kind]
    monkeypatch.setattr(
        "shelftalk.text.scanner._classes_opened_by",
        lambda sign: [each for each in others if re.match(each.opens, sign, re.IGNORECASE)],
    )
    scanner = Scanner(lexicon)
    spans = {text: scanner.spans(text) for text in kind.examples}
    monkeypatch.undo()
    assert spans != {text: Scanner(lexicon).spans(text) for text in kind.examples}


def test_spans_keep_their_characters_and_lose_no_letter_or_digit(scanner):
    rng = random.Random(0)
    for _ in range(3_000):
        text = plain(messy_title(rng))
        written = "".join(span.written for span in scanner.spans(text))
        assert list(filter(str.isalnum, written)) == list(filter(str.isalnum, text))


def test_a_users_abbreviation_may_hold_a_slash_or_capitals(tmp_path):
    (tmp_path / "words.yaml").write_text("abbreviations:\n  C/W: complete with\n")
    spans = Scanner(load_lexicon(tmp_path / "words.yaml")).spans("Pump c/w Hose")
    assert [spoken(span.readings[0]) for span in spans] == ["pump", "complete with", "hose"]
