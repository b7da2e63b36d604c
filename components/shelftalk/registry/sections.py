"""Shelftalk's sections of a description that people may write in too.

A section ends in a comment, which MLflow does not show. The comment has a fingerprint of each line that Shelftalk
wrote. So every other line is a person's, wherever it stands, and is kept.
"""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from shelftalk.storage.files import digest

_END = re.compile(r"<!-- Shelftalk's (?P<name>\w+) ends here\. Lines that you add are kept\.(?P<prints>[ 0-9a-f]*)-->")
_FINGERPRINT_LENGTH = 5
_LINK_TARGET = re.compile(r"\(#/[^)\s]*\)")


class Section(NamedTuple):
    name: str
    before: str  # people's text, and other sections
    lines: list[str]  # Shelftalk's own, without the empty ones
    after: str

    def description_with(self, lines: Sequence[str]) -> str:
        """The whole description, with these lines in place of the section's."""
        fingerprints = " ".join(_fingerprint(line) for line in lines if line)
        end = f"<!-- Shelftalk's {self.name} ends here. Lines that you add are kept. {fingerprints} -->"
        return _paragraphs(self.before, "\n".join(lines), end, self.after)


def find_section(description: str, name: str) -> Section:
    """One that the description does not have yet is empty, and comes last."""
    start = 0
    for end in _END.finditer(description):
        if end["name"] == name:
            above, own, among = _separate(description[start : end.start()].splitlines(), end["prints"].split())
            before = _paragraphs(description[:start], "\n".join(above))
            return Section(name, before, own, after=_paragraphs("\n".join(among), description[end.end() :]))
        start = end.end()
    return Section(name, description, [], "")


def _separate(lines: Sequence[str], fingerprints: Sequence[str]) -> tuple[list[str], list[str], list[str]]:
    """People's lines above Shelftalk's, Shelftalk's own, and people's lines among or below those."""
    filled = [at for at, line in enumerate(lines) if line.strip()]
    matcher = SequenceMatcher(None, [_fingerprint(lines[at]) for at in filled], fingerprints, autojunk=False)
    own = [at for match in matcher.get_matching_blocks() for at in filled[match.a : match.a + match.size]]
    first = min(own, default=len(lines))
    among = [line for at, line in enumerate(lines) if at > first and at not in own]
    return list(lines[:first]), [lines[at] for at in own], among


def _fingerprint(line: str) -> str:
    """Without the targets of its links, whose ids change when a backup is restored."""
    return digest(_LINK_TARGET.sub("", line.strip()))[:_FINGERPRINT_LENGTH]


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(text.strip("\r\n") for text in texts if text.strip())
