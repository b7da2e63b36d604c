"""Shop text to plain text, and the loose forms by which words are compared."""

import html
import re
import unicodedata

from shelftalk.text.remembered import remembered

TRADEMARK = "®"
_NOT_PLAIN = re.compile("[&<`]")  # may open an entity or a tag, or stand for an apostrophe
_TAG = re.compile(r"<[a-zA-Z/!][^<>]*>")
_BLOCK_TAG = re.compile(r"(?=</?(?:br|div|h\d|li|ol|p|td|tr|ul)\b)", re.IGNORECASE)
_TERMINAL_COLOR = re.compile(r"\x1b\[[\d;]*m")
_RAISED_NUMBER = re.compile(r"(?=[¼-¾⅐-⅞])|(?<=\d)(?=[¹²³⁴-⁹])")
_LOOKALIKES = str.maketrans(dict.fromkeys("’‘`´′", "'") | dict.fromkeys("“”″˝", '"'))
_LOOKALIKES |= str.maketrans(dict.fromkeys("º⁰˚", "°") | {"™": TRADEMARK})
_AFTER_NFKC = str.maketrans({"⁄": "/", "×": "x"} | dict.fromkeys("‐‑–−", "-"))
WORD = re.compile(r"[^\W_]+(?:(?:'|(?<=\d)\.(?=\d))[^\W_]+)*")  # "tea", "kid's", "20.5"
_SPACE_NOT_BETWEEN_DIGITS = re.compile(r"(?<!\d) | (?!\d)")


def plain(text: str) -> str:
    """Without markup, entities or invisible characters. Paragraphs and list items end in a line break."""
    if text.isascii() and text.isprintable() and not _NOT_PLAIN.search(text):  # as most titles are
        return " ".join(text.split())
    if not text.isascii():
        from ftfy import fix_encoding  # takes over 0.1 s to import, and few titles need it

        text = fix_encoding(text)  # UTF-8 that some program read as Windows-1252: "CafÃ©"
    # Feeds are often escaped twice: "&amp;amp;".
    text = html.unescape(html.unescape(text))
    if _TAG.search(text):
        from bs4 import BeautifulSoup  # takes over 0.1 s to import, and few titles need it

        text = BeautifulSoup(_BLOCK_TAG.sub("\n", text), "html.parser").get_text()
    if not text.isascii():
        # The space keeps "1½" from turning into eleven halves, and "10³" into 103.
        text = _RAISED_NUMBER.sub(" ", text).translate(_LOOKALIKES)
        text = unicodedata.normalize("NFKC", text).translate(_AFTER_NFKC)
    if not text.isprintable():
        text = "".join(c for c in _TERMINAL_COLOR.sub("", text) if c.isprintable() or c.isspace())
    lines = (" ".join(line.split()) for line in text.replace("`", "'").splitlines())
    return "\n".join(line for line in lines if line)


def one_line(text: str) -> str:
    """`plain` text on one line. It has no control characters, which a terminal would obey."""
    return " ".join(plain(text).split())


def fold(text: str) -> str:
    """Lower case, without accents."""
    if text.isascii():
        return text.lower()
    return "".join(c for c in unicodedata.normalize("NFD", text.lower()) if not unicodedata.combining(c))


def loose_words(text: str) -> list[str]:
    """Folded words, split at hyphens, without apostrophes. "20.5" stays whole."""
    if text.isascii() and text.isalnum():  # most calls are for one plain word
        return [text.lower()]
    return [word.replace("'", "") for word in WORD.findall(fold(text))]


@remembered
def token_words(token: str) -> tuple[str, ...]:
    """`loose_words` of one token, which the fact check asks for again and again."""
    return tuple(loose_words(token))


@remembered
def squash(text: str) -> str:
    """One key for "Tea Bags", "tea-bags" and "teabags". Digits stay apart: "1 2" is not "12"."""
    return _SPACE_NOT_BETWEEN_DIGITS.sub("", " ".join(loose_words(text)))
