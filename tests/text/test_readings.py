import random

import pytest

from shelftalk.text.clean import plain
from shelftalk.text.lexicon import load_lexicon
from shelftalk.text.readings import SPAN_CLASSES
from shelftalk.text.scanner import Scanner
from shelftalk.text.spans import Kind, Token, spoken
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
def test_each_class_is_needed_for_one_of_its_examples(lexicon, scanner, kind):
    without_it = Scanner(lexicon, [each for each in SPAN_CLASSES if each is not kind])
    assert any(without_it.spans(text) != scanner.spans(text) for text in kind.examples)


@pytest.mark.parametrize("number", ["twelve", "twenty-one", "thirty-second", "sixty-fourth", "five eighths", "half"])
def test_a_number_in_words_opens_an_amount(scanner, number):
    [_, span] = scanner.spans(f"Bolt {number} inch")
    assert span.readings[0] == (Token(number, Kind.NUMBER), Token("inch", Kind.UNIT))


def test_a_title_is_read_the_same_whatever_was_read_before(lexicon, scanner):
    rng = random.Random(0)
    for _ in range(300):
        text = plain(messy_title(rng))
        assert scanner.spans(text) == Scanner(lexicon).spans(text)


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


def test_a_users_lists_reach_plain_words_and_no_other_scanner(tmp_path, scanner):
    (tmp_path / "words.yaml").write_text("abbreviations:\n  org: organic\n  ex lg: jumbo\nnot_amounts: [Mix 5L]\n")
    users = Scanner(load_lexicon(tmp_path / "words.yaml"))

    def said(by, text):
        return [spoken(span.readings[0]) for span in by.spans(text)]

    assert said(scanner, "Org Tea Ex Mix") == ["org", "tea", "ex", "mix"]
    assert said(users, "Org Tea Ex Mix") == ["organic", "tea", "ex", "mix"]
    assert said(users, "Tea Ex Lg") == ["tea", "jumbo"]
    assert said(users, "Tea Mix 5L") == ["tea", "mix 5l"]
    assert said(scanner, "Org Tea Mix 5L") == ["org", "tea", "mix", "5 liter"]
