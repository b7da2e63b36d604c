"""How common a word is in a language, from the lists that the `wordfreq` package ships.

Its files are read directly, in the format that `wordfreq.read_cBpack` documents. Importing the package takes a quarter
of a second, and it would load each list down to the rarest word.
"""

import gzip
from functools import cache
from importlib.util import find_spec
from itertools import repeat
from pathlib import Path

import msgpack

_FORMAT = {"format": "cB", "version": 1}
_TOP = 900  # the hundredths of a Zipf value that the first group of words stands for


@cache
def frequencies(language: str, least: float) -> dict[str, float]:
    """The words whose Zipf value is at least `least`: 3 is once in a million words, and 4 is ten times that."""
    found: dict[str, float] = {}
    with gzip.open(_list_of(language)) as file:
        unpacker = msgpack.Unpacker(file, read_size=65_536)
        unpacker.read_array_header()
        if unpacker.unpack() != _FORMAT:
            raise RuntimeError("this version of wordfreq has lists in a format that Shelftalk cannot read")
        # Each group holds words of one frequency, and the commonest come first.
        for hundredths, words in zip(range(_TOP, round(100 * least) - 1, -1), unpacker, strict=False):
            found.update(zip(words, repeat(hundredths / 100)))
    return found


def _list_of(language: str) -> Path:
    package = find_spec("wordfreq")
    if package is None or package.origin is None:
        raise ModuleNotFoundError("wordfreq is not installed")
    large = Path(package.origin).parent / "data" / f"large_{language}.msgpack.gz"
    return large if large.exists() else large.with_name(f"small_{language}.msgpack.gz")
