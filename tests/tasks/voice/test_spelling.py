"""A label, split by any kind of tokenizer, is spelled as it was."""

import pytest
from tokenizers import Tokenizer

from shelftalk.nn.encoder.vocabulary import Vocabulary, adapt_to_titles
from shelftalk.tasks.voice.systems.paper.spelling import Speller, load_speller
from tests.tiny_encoders import TOKENIZERS, train_tokenizer

SOURCES_AND_LABELS = [
    ("Acme Corn, 14.5oz", "a 14.5 ounce can of acme corn"),
    ("Bolt 1/2in 3-5mm", "a 1/2 inch 3-5 millimeter bolt"),
    ("Half Gallon Milk 2 pct, 1000ct", "a 1/2 gallon of 2% milk 1,000 count"),
    ("Cups 12 / 16 oz", "cups 12 / 16 ounce"),
    ("Sony WH-1000XM4/B MDR.7506", "sony wh-1000xm4/b mdr.7506"),
    ("A&W and Ben & Jo's K-Cup", "a&w and ben & jo's k-cup"),
    ("Dr. Acme Kids' Gum .5 oz", "a .5 ounce dr. acme kids' gum"),
    ("Pure 'N Simple Honey", "pure 'n simple honey"),
    ("Dr. Acme Kids' Gum", "dr. acme gum"),
    ("Tía Marta's Jalapeño Crème Brûlée", "tía marta's jalapeño crème brûlée"),
    ("Røde Mic Ω5 #2 C++", "a røde ω5 mic #2 c++"),
    ("Nørd 日本 Tea, Smør Cake", "nørd 日本 tea and smør cake"),
    ("Face <mask> </s> [SEP]", "face <mask> </s> [sep]"),
]


def vocabulary_of(kind, sample):
    tokenizer = train_tokenizer(kind, sample)
    adapt_to_titles(tokenizer)
    return Vocabulary(tokenizer)


@pytest.fixture(scope="module", params=TOKENIZERS)
def vocabulary(request, sample):
    return vocabulary_of(request.param, sample)


def spelled(vocabulary, label, source):
    return Speller(vocabulary).title(vocabulary.split(label), source)


@pytest.mark.parametrize(("source", "label"), SOURCES_AND_LABELS)
def test_hard_labels(vocabulary, source, label):
    if "日本" in label and " " in vocabulary.round_trip("a日"):  # BERT's normalizer makes a word of each
        label = label.replace("日本", "日 本")
    assert spelled(vocabulary, label, source) == label


def test_the_samples_labels(vocabulary, sample):
    labels = [row["voice_title"] for row in sample[300:600]]
    assert [spelled(vocabulary, row["voice_title"], row["title"]) for row in sample[300:600]] == labels


def test_a_cased_tokenizer_keeps_a_labels_capitals(sample):
    label = "Acme Kids' Tea 1/2 Gallon"
    assert spelled(vocabulary_of("cased wordpiece", sample), label, label) == label


def test_a_tokenizer_with_no_decoder_is_joined_by_its_marks(vocabulary):
    bare = Tokenizer.from_str(vocabulary.tokenizer.to_str())
    bare.decoder = None
    assert spelled(Vocabulary(bare), "a 14.5 ounce jalapeño", "Jalapeño") == "a 14.5 ounce jalapeño"


def test_special_tokens_in_a_title_are_text(vocabulary):
    assert min(vocabulary.split("<s> a<pad> </s> <mask>")) > 4


def test_a_word_alone_has_the_pieces_that_it_has_in_a_title(vocabulary):
    assert vocabulary.split("of") + vocabulary.split("ounce") == vocabulary.split("of ounce")


@pytest.mark.parametrize("kind", ["wordpiece", "unigram"])
@pytest.mark.parametrize("source", ["Acme Tea", "Mic Ω Max and Mic Δ Max"])
def test_an_unknown_character_is_never_guessed_or_left_out(kind, source, sample):
    assert spelled(vocabulary_of(kind, sample), "mic ω max", source) is None


def test_half_a_character_is_no_title(sample):
    vocabulary = vocabulary_of("byte-level", sample)
    assert Speller(vocabulary).title(vocabulary.split("tea 日")[:-1], "Tea 日") is None


def test_a_version_keeps_the_spelling_that_it_was_saved_with(sample, tmp_path):
    vocabulary = vocabulary_of("wordpiece", sample)
    pieces = vocabulary.split("a 1/2 inch k-cup")
    assert load_speller(tmp_path, vocabulary).title(pieces, "") == "a 1 / 2 inch k-cup"
    Speller(vocabulary).save(tmp_path)
    assert load_speller(tmp_path, vocabulary).title(pieces, "") == "a 1/2 inch k-cup"
