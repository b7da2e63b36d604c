"""Makes a title read well after words have been dropped from it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from shelftalk.tasks.product.evidence.words import Word
from shelftalk.text.lexicon import Lexicon

LONGEST_TITLE = 150  # characters, which is Google Merchant Center's limit
_ALWAYS_KEPT = 8  # words
_SHORTEST_TELLING_CODE = 5  # letters and digits, which do not recur by chance
_AFTER_A_DROP = "…"  # a gap that is written as a space, or as a comma between numbers
# Without one of these, an extra or what the product fits would seem to be the product.
_GOVERNING = ("for", "with", "fits")


def _only_links(word: Word, lexicon: Lexicon) -> bool:
    return not word.form or word.form in _GOVERNING or word.form in lexicon.linking_words


def without_loose_ends(words: Sequence[Word], chosen: Sequence[bool], lexicon: Lexicon) -> list[Word]:
    """The chosen words. One such as "of" stays if it still links two of them, whether or not it was chosen."""
    kept: list[Word] = []
    links: list[Word] = []  # that wait for the next chosen word
    outlasts_a_drop = False  # a chosen "for" stays even if the words right after it go
    after_a_drop = False  # a word has gone since the last kept one
    for word, wanted in zip(words, chosen, strict=True):
        if word.opens_clause:
            links = []
        if kept and _only_links(word, lexicon):
            if word.form in _GOVERNING:
                links = [word] if after_a_drop else [*links, word]
                outlasts_a_drop = wanted
            elif not after_a_drop:
                links.append(word)
        elif wanted and word.form:
            kept += [*links, word._replace(gap=_AFTER_A_DROP) if after_a_drop else word]
            links = []
            after_a_drop = False
        else:
            governing = [link for link in links if link.form in _GOVERNING]
            links = governing[-1:] if outlasts_a_drop else []
            after_a_drop = True
    return kept


@dataclass
class _Earlier:
    """The forms of a title's words so far."""

    forms: set[str] = field(default_factory=set)
    since_with: set[str] = field(default_factory=set)  # from the first "with" on
    joined: str = ""

    def add(self, form: str) -> None:
        self.forms.add(form)
        self.joined += form
        if "with" in self.forms:
            self.since_with.add(form)


def without_repeats(words: Sequence[Word], lexicon: Lexicon) -> list[Word]:
    earlier = _Earlier()
    chosen = []
    for at, word in enumerate(words):
        is_a_name = at == 1 and f"{words[0].form} {word.form}" in lexicon.terms.names  # "Miu Miu"
        chosen.append(is_a_name or not _is_repeat(words, at, earlier))
        earlier.add(word.form)
    return without_loose_ends(words, chosen, lexicon)


def _is_repeat(words: Sequence[Word], at: int, earlier: _Earlier) -> bool:
    word = words[at]
    following = words[at + 1] if at + 1 < len(words) else None
    if word.is_code and following and following.form.startswith(word.form) and not word.form.isdigit():
        return following.form != word.form  # "i7 i7-6700"
    if following and following.text.lower().startswith(f"{word.text.lower()}-") and not word.form.isdigit():
        return True  # "UHS UHS-II"
    if word.is_code and len(word.form) >= _SHORTEST_TELLING_CODE:
        return word.form in earlier.joined
    if word.form not in earlier.forms:
        return False
    # "Steel Dishwasher with Steel Tub" speaks of two things.
    if earlier.since_with and word.form not in earlier.since_with and following:
        return False
    if word.unit or word.form.isdigit() or word.form == "x":
        # "10 in x 10 in", and "8 kg Wash 8 kg Dry".
        in_dimensions = "x" in (word.form, words[at - 1].form, following and following.form)
        measures_another = following and following.form not in earlier.forms and not following.opens_clause
        return not (in_dimensions or measures_another)
    return not _labels_a_new_number(words, at, earlier)


def _labels_a_new_number(words: Sequence[Word], at: int, earlier: _Earlier) -> bool:
    """As the second "UK" of "UK 6 to UK 11", and "Set" of "Jar Set, Set of 2"."""
    after = [word.form for word in words[at + 1 : at + 3] if word.form != "of"][:1]
    return any(form.isdigit() and form not in earlier.forms for form in after)


def shortened(words: Sequence[Word], lexicon: Lexicon) -> list[Word]:
    """The last words go first, but colors, amounts and model numbers only after all others."""
    over = len(join_words(words)) - LONGEST_TITLE
    chosen = [True] * len(words)

    def worth(at: int) -> tuple[bool, int]:
        matters = at < _ALWAYS_KEPT or bool(words[at].unit) or words[at].is_code or words[at].form in lexicon.colors
        return matters, -at

    least_worth_first = sorted(range(len(words)), key=worth)
    for at in least_worth_first[:-1]:  # one word always stays
        if over > 0 and not _only_links(words[at], lexicon):
            chosen[at] = False
            over -= len(words[at].text)  # its space may become a comma
    return without_loose_ends(words, chosen, lexicon)


def join_words(words: Sequence[Word]) -> str:
    title = ""
    for word in words:
        # Two numbers must not come to stand side by side as if they were one.
        parted_numbers = word.gap.strip() and title[-1:].isdigit() and word.text[0].isdigit()
        gap = ", " if "," in word.gap or parted_numbers else " "
        title += gap + word.text if title else word.text
    return title
