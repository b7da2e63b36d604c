"""Finds the answer in a chat model's reply, which may wrap it in reasoning, Markdown, quotes and polite words."""

import json
import re
from contextlib import suppress

_REASONING_ENDS = re.compile(r"[<\[]/(?:think|thinking|thought|reasoning)[>\]]", re.IGNORECASE)
_REASONING_STARTS = re.compile(r"[<\[](?:think|thinking|thought|reasoning)[>\]]", re.IGNORECASE)
_FENCE = re.compile(r"```(?:\w*\n)?")
_BULLET = re.compile(r"^(?:[-*•>]|#+|1[.)]) ")
_NAME_OF_THE_ANSWER = re.compile(
    r"""^(?:(?:sure|okay|here\ is|here's|the|my|final|voice|spoken|product|clean)\W{1,2})*
    (?:title|answer|verdict|label|output)(?:\ is:?|:)\ """,
    re.IGNORECASE | re.VERBOSE,
)
_POLITE_WORD = re.compile(r"(?:sure|certainly|okay|of course)[.!]", re.IGNORECASE)
_IN_THE_SENTENCE = re.compile(r"I added (.+) to your cart", re.IGNORECASE)  # of the style guide
_QUOTES = ('""', "''", "“”", "‘’", "``", "**")


def answer_lines(reply: str) -> list[str]:
    """The answer is the first. Any others are what the model went on to say."""
    # Some servers put the opening tag into the prompt, so the reply has only the closing one.
    after_reasoning = _REASONING_ENDS.split(reply)[-1]
    text = _REASONING_STARTS.split(after_reasoning)[0]
    text = _from_json(_FENCE.sub("\n", text))
    lines = (" ".join(line.replace("**", "").split()) for line in text.splitlines())
    # A line such as "Here is the title:" only announces the answer.
    answers = (_unwrapped(line) for line in lines if not line.endswith(":") and not _POLITE_WORD.fullmatch(line))
    return [answer for answer in answers if answer]


def _from_json(text: str) -> str:
    """Takes the title out of {"voice_title": "..."}."""
    with suppress(ValueError, RecursionError):
        parsed = json.loads(text)
        if isinstance(parsed, dict) and len(parsed) == 1:
            [value] = parsed.values()
            if isinstance(value, str):
                return value
    return text


def _unwrapped(line: str) -> str:
    line = _NAME_OF_THE_ANSWER.sub("", _BULLET.sub("", line))
    line = _unquoted(line)
    sentence = _IN_THE_SENTENCE.fullmatch(line)
    return _unquoted(sentence[1]) if sentence else line


def _unquoted(line: str) -> str:
    """Without a full stop too. A quote at one end only stays, as it may stand for inches."""
    line = line.removesuffix(".")
    if line[:1] + line[-1:] in _QUOTES:
        line = line[1:-1].strip().removesuffix(".")
    return line
