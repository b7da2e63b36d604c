"""A voice title as a <speak> element. It has only `say-as`, `sub` and `phoneme`, which all the large engines read."""

from collections.abc import Iterator
from typing import NamedTuple
from xml.etree import ElementTree

from shelftalk.tasks.voice.ssml.codes import find_codes
from shelftalk.tasks.voice.ssml.pronunciations import Pronunciations
from shelftalk.text.lexicon import Lexicon

SSML = "ssml"  # the column


class _Marked(NamedTuple):
    start: int
    end: int
    tag: str
    attributes: dict[str, str]


def as_ssml(title: str, pronunciations: Pronunciations, lexicon: Lexicon) -> str:
    """It is empty if the title is."""
    if not title:
        return ""
    if not title.isprintable():  # XML cannot hold most control characters, even escaped
        title = "".join(sign if sign.isprintable() else " " for sign in title)
    marked = sorted(_marked(title, pronunciations, lexicon), key=lambda each: each.start)
    starts = [*(each.start for each in marked), len(title)]
    speak = ElementTree.Element("speak")
    speak.text = title[: starts[0]]
    for each, next_start in zip(marked, starts[1:], strict=True):
        element = ElementTree.SubElement(speak, each.tag, each.attributes)
        element.text = title[each.start : each.end]
        element.tail = title[each.end : next_start]
    return ElementTree.tostring(speak, encoding="unicode")


def _marked(title: str, pronunciations: Pronunciations, lexicon: Lexicon) -> Iterator[_Marked]:
    """The shop's own pronunciation wins over spelling out."""
    pronounced: set[int] = set()
    for start, end, pronunciation in pronunciations.find(title):
        pronounced.update(range(start, end))
        if pronunciation.is_ipa:
            yield _Marked(start, end, "phoneme", {"alphabet": "ipa", "ph": pronunciation.sound})
        else:
            yield _Marked(start, end, "sub", {"alias": pronunciation.sound})
    for start, end in find_codes(title, lexicon):
        if pronounced.isdisjoint(range(start, end)):
            yield _Marked(start, end, "say-as", {"interpret-as": "characters"})
