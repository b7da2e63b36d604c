"""SSML, read back by an XML parser and by espeak-ng."""

import random
import re
import shutil
import subprocess
from pathlib import Path
from xml.dom import minidom
from xml.etree import ElementTree

import pytest

from shelftalk.common.errors import InputError
from shelftalk.tasks.voice.ssml.markup import as_ssml
from shelftalk.tasks.voice.ssml.pronunciations import Pronunciations
from shelftalk_flows.cli import main
from tests.helpers import messy_title, read_csv, write_csv

BRANDS = """\
Norvik: nor veek
Norvik Pro: nor veek professional
Hum & Clover: "hum 'n' <clover>"
GE: gee ee
Ferrum: {ipa: /'fɛrəm/}
"""


@pytest.fixture
def ssml(lexicon):
    Path("brands.yaml").write_text(BRANDS, encoding="utf-8")
    pronunciations = Pronunciations.read("brands.yaml")
    return lambda title: as_ssml(title, pronunciations, lexicon)


@pytest.mark.parametrize(
    "marked",
    [
        "a sony [kd-55xf8096] [tv] with [hdmi] and [usb]",
        "a [dcd771c2] drill for the eos [m10]",
        "anti-[uv400] glasses number [599-579-12]",
        "a size 36[g] bra in 2[xl] with a 1080[p] camera",
        "a [WH-1000XM4], in black",
        "a 12 pack of 5.3 ounce jars of 2-in-1 omega-3 and vitamin b12",
        "a 2nd generation 3-light 8x10 frame from the 80s with 50000 hours and 12345 pieces",
        "an iphone7 case with 7up and good2grow for mrs meyer's v-neck",
        "1 quart of 5w-30 oil and a 14oz can",
    ],
)
def test_only_codes_are_spelled(marked, ssml):
    speak = ElementTree.fromstring(ssml(re.sub(r"[\[\]]", "", marked)))
    assert all((each.tag, each.attrib) == ("say-as", {"interpret-as": "characters"}) for each in speak)
    assert (speak.text or "") + "".join(f"[{each.text}]{each.tail or ''}" for each in speak) == marked


@pytest.mark.parametrize(
    ("title", "said"),
    [
        ("norvik pro tea by norvik", {"norvik pro": "nor veek professional", "norvik": "nor veek"}),
        ("norviking tea in a large cage", {}),
        ("hum and clover honey", {"hum and clover": "hum 'n' <clover>"}),
        ("Hum & Clover honey", {"Hum & Clover": "hum 'n' <clover>"}),
        ("a ge ge-200x lamp", {"ge": "gee ee", "ge-200x": "characters"}),
        ("norvik's and ferrum's ferrum", {"norvik's": "nor veek's", "ferrum's": "ˈfɛrəmz", "ferrum": "ˈfɛrəm"}),
    ],
)
def test_a_shops_pronunciations_take_whole_words_and_the_longest_name(title, said, ssml):
    assert {each.text: list(each.attrib.values())[-1] for each in ElementTree.fromstring(ssml(title))} == said


def test_any_title_stays_text(ssml):
    rng = random.Random(0)
    titles = ['</speak><audio src="x"/> &amp; ]]> \x00\x1b\ufffe', *(messy_title(rng) for _ in range(500))]
    for title in titles:
        speak = minidom.parseString(ssml(title)).documentElement
        assert {element.tagName for element in speak.getElementsByTagName("*")} <= {"say-as", "sub", "phoneme"}
        text = "".join(ElementTree.fromstring(ssml(title)).itertext())
        assert text == re.sub("[\x00-\x1f\u200b\ufffe]", " ", title)


@pytest.mark.parametrize(
    "text", ["- Norvik", "Norvik:", "Norvik: [a]", "Norvik: {ipa: NOR}", "Norvik: {say: a}", "'&': a"]
)
def test_a_wrong_file_of_pronunciations_is_refused(text):
    Path("brands.yaml").write_text(text)
    with pytest.raises(InputError, match=r"brands\.yaml"):
        Pronunciations.read("brands.yaml")


def test_generate_adds_the_column_to_the_titles_as_they_are_served():
    Path("brands.yaml").write_text(BRANDS, encoding="utf-8")
    write_csv(Path("in.csv"), [{"title": "Norvik Kettle with Removable Filter and Lid"}, {"title": "???"}])
    command = ["generate", "voice", "in.csv", "-o", "out.csv", "--model", "rules", "--ssml", "--max-words", "4"]
    assert main([*command, "--set", "pronunciations=brands.yaml"]) == 0
    assert [row["ssml"] for row in read_csv(Path("out.csv"))] == [
        '<speak>a <sub alias="nor veek">norvik</sub> kettle</speak>',
        "",
    ]


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng on the PATH")
@pytest.mark.parametrize(
    ("title", "as_words"),
    [
        ("ad310 reader", "eh dee three one zero reader"),
        ("t5ho lamp", "tee five aitch oh lamp"),
        ("norvik 14 ounce tea", "nor veek fourteen ounce tea"),
    ],
)
def test_a_speech_engine_says_what_is_meant(title, as_words, ssml):
    def phonemes(text):
        said = subprocess.run(["espeak-ng", "-m", "-q", "-x", text], capture_output=True, text=True, check=True).stdout
        return re.sub(r"_[:!|]?|[\s',;|]", "", said)  # without pauses and stress

    meant = phonemes(as_words)
    assert phonemes(ssml(title)) == meant
    assert phonemes(title) != meant
