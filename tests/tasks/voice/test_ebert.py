import pytest

from shelftalk.nn.encoder.loading import load_encoder
from shelftalk.tasks.voice.systems.paper.ebert import Ebert, EbertSettings
from shelftalk.tasks.voice.systems.paper.treebank import Treebank
from shelftalk.tasks.voice.systems.paper.word_pieces import join_pieces
from tests.helpers import TINY_DECODER


@pytest.mark.parametrize(
    ("pieces", "source", "words"),
    [
        ("20 . 5 ounce", "", "20.5 ounce"),
        ("lib ##by ' s k - cup", "", "libby's k-cup"),
        ("jal ##ape ##no", "Jalapeño Dip", "jalapeño"),
        ("kids ' tea", "Kids' Tea", "kids' tea"),
    ],
)
def test_pieces_are_joined_into_words(pieces, source, words):
    assert " ".join(join_pieces(pieces.split(), source)) == words


def test_treebank_words_and_back(lexicon):
    treebank = Treebank(lexicon)
    words = treebank.split("Libby's® Kids' 3M Corn, 8pk/20.5oz 1/2")
    assert words == ["libby", "'s", "kids", "'", "3m", "corn", ",", "8", "pk", "/", "20.5", "oz", "1/2"]
    assert treebank.join(words[:6]) == "libby's kids' 3m corn"


def test_trigram_blocking_counts_whole_words(tiny_bert):
    system = Ebert(*load_encoder(tiny_bert, 0.0), EbertSettings.parse({"decoder": TINY_DECODER}))

    def allowed(pieces):
        return system._has_no_repeat(tuple(map(system.tokenizer.token_to_id, pieces.split())))

    assert not allowed("a b c a b c d")
    assert not allowed("a b c a b c [SEP]")
    assert allowed("a b c a b c ##d [SEP]")
    assert allowed("a ##b ##c a ##b ##c d")
