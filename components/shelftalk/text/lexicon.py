"""The word lists: the built-in ones, with a user's own laid over them."""

import re
from functools import cache, cached_property
from itertools import accumulate
from pathlib import Path
from typing import Any, Literal

from pydantic import field_validator

from shelftalk.common.settings import Settings, merge, read_yaml
from shelftalk.text.clean import WORD
from shelftalk.text.grammar import plural
from shelftalk.text.patterns import NOTHING, WORD_END
from shelftalk.text.policy import Policy, default_policy, load_policy
from shelftalk.text.terms import BUILT_IN as BUILT_IN_TERMS
from shelftalk.text.terms import Terms
from shelftalk.text.units import Unit, Units

BUILT_IN = Path(__file__).with_name("words.yaml")


class Lexicon(Settings):
    """The fields are the lists of words.yaml, which explains each. The properties index them for fast lookups."""

    format: Literal["1"] = "1"
    units: dict[str, Unit] = {}
    unit_lookalikes: list[str] = []
    spoken_measures: list[str] = []
    lengths: list[str] = []
    strengths: list[str] = []
    not_amounts: list[str] = []
    abbreviations: dict[str, str] = {}
    other_readings: dict[str, list[str]] = {}
    containers: list[str] = []
    container_products: list[str] = []
    empty_container_words: list[str] = []
    pieces: list[str] = []
    mass_nouns: list[str] = []
    used_up: list[str] = []
    durables: list[str] = []
    sets: list[str] = []
    garments: list[str] = []
    pairs: list[str] = []
    money_products: list[str] = []
    colors: list[str] = []
    never_plural: list[str] = []
    nutrients: list[str] = []
    function_words: list[str] = []
    diet_words: dict[str, list[str]] = {}
    avoided: dict[str, list[str]] = {}
    marketing: list[str] = []
    filler: list[str] = []
    openers: list[str] = []
    blanks: list[str] = []
    terms: Terms = Terms()
    policy: Policy | None = None  # one that the user chose in place of the default

    @field_validator("not_amounts")
    @classmethod
    def _compile(cls, patterns: list[str]) -> list[str]:
        for pattern in patterns:
            try:
                re.compile(f"(?:{pattern})")
            except re.error as error:
                raise ValueError(f"'{pattern}' is not a regular expression: {error}") from None
        return patterns

    @field_validator("abbreviations", "other_readings")
    @classmethod
    def _lower_keys(cls, entries: dict[str, Any]) -> dict[str, Any]:
        return {written.lower(): said for written, said in entries.items() if written}

    def other_number(self, noun: str) -> str:
        """The plural, or the singular of a plural container. Other singulars cannot be guessed safely."""
        if self.container_forms.get(noun, noun) != noun:
            return self.container_forms[noun]
        is_noun = noun not in self.never_plural and noun.rpartition("-")[2] not in self.function_word_set  # "shell-on"
        return plural(noun) if is_noun else noun

    def has_listed_span(self, text: str) -> bool:
        """Does it hold one of `not_amounts`, or an abbreviation with a sign in it?"""
        if self.not_amounts_pattern.search(text):
            return True
        has_a_sign = not self._abbreviation_signs.isdisjoint(text)
        return has_a_sign and bool(self.signed_abbreviations_pattern.search(text))

    @cached_property
    def _abbreviation_signs(self) -> frozenset[str]:
        return frozenset(sign for key in self.abbreviations for sign in key if not sign.isalnum())

    @cached_property
    def container_forms(self) -> dict[str, str]:
        """Each container's singular and plural, to its singular."""
        return {form: name for name in self.containers for form in (name, plural(name))}

    @cached_property
    def not_amounts_pattern(self) -> re.Pattern[str]:
        any_of_them = "|".join(self.not_amounts) or NOTHING
        return re.compile(f"(?:{any_of_them}){WORD_END}")

    @cached_property
    def signed_abbreviations_pattern(self) -> re.Pattern[str]:
        """Finds the abbreviations that hold a slash, a dot or a space, such as "w/o". The longest wins."""
        signed = [key for key in self.abbreviations if not WORD.fullmatch(key.replace("-", ""))]
        forms = [re.escape(key) + (r"(?![^\W_]|/)" if key[-1].isalnum() else "") for key in signed]
        return re.compile("|".join(sorted(forms, key=len, reverse=True)) or NOTHING, re.IGNORECASE)

    @cached_property
    def unit_reader(self) -> Units:
        return Units(self)

    @cached_property
    def function_word_set(self) -> frozenset[str]:
        return frozenset(self.function_words)

    @cached_property
    def color_set(self) -> frozenset[str]:
        return frozenset(self.colors)

    @cached_property
    def marketing_set(self) -> frozenset[str]:
        return frozenset(self.marketing)

    @cached_property
    def filler_openings(self) -> frozenset[str]:
        """The first word of each phrase of `filler`, its first two words, and so on."""
        return frozenset(opening for phrase in self.filler for opening in accumulate(phrase.split(" "), "{} {}".format))

    @cached_property
    def kind_forms(self) -> frozenset[str]:
        """Nouns that say what a product is."""
        return self.durable_forms | _with_plurals(self.mass_nouns + self.used_up + self.pairs + self.terms.kinds)

    @cached_property
    def describing_words(self) -> frozenset[str]:
        return self.kind_forms | {*self.colors, *self.terms.attributes}

    @cached_property
    def linking_words(self) -> frozenset[str]:
        return self.function_word_set - {"a", "plus", "size"}

    @cached_property
    def no_brands(self) -> frozenset[str]:
        """Words that may open a title before its brand."""
        return frozenset(word.replace("'", "") for word in (*self.openers, *self.colors, *self.function_words))

    @cached_property
    def used_up_forms(self) -> frozenset[str]:
        return _with_plurals(self.mass_nouns + self.used_up + self.never_plural + self.pieces)

    @cached_property
    def durable_forms(self) -> frozenset[str]:
        return _with_plurals(self.durables + self.garments + self.sets)

    @cached_property
    def garment_forms(self) -> frozenset[str]:
        return _with_plurals(self.garments)

    @cached_property
    def pair_forms(self) -> frozenset[str]:
        return _with_plurals(self.pairs)

    @cached_property
    def counted_nouns(self) -> frozenset[str]:
        """The plurals before which a number is a count: "6 bottles"."""
        return frozenset(plural(noun) for noun in self.containers + self.pieces)

    @cached_property
    def diet_forms(self) -> dict[str, str]:
        """Each way to say a diet word, to that word."""
        return {form: name for name, others in self.diet_words.items() for form in (name, *others)}

    @cached_property
    def diet_openers(self) -> frozenset[str]:
        """The first words of `diet_forms`."""
        return frozenset(form.partition(" ")[0] for form in self.diet_forms)

    @cached_property
    def avoided_forms(self) -> dict[str, str]:
        """Each way to say a thing that shoppers avoid, to its name."""
        return {form: name for name, others in self.avoided.items() for form in (name, *others)}


def _with_plurals(nouns: list[str]) -> frozenset[str]:
    return frozenset(form for noun in nouns for form in (noun, plural(noun)))


@cache
def default_lexicon() -> Lexicon:
    return Lexicon.parse(read_yaml(BUILT_IN, as_text=True) | {"terms": read_yaml(BUILT_IN_TERMS, as_text=True)})


def load_lexicon(
    words: str | Path | None = None, terms: str | Path | None = None, policy: str | None = None
) -> Lexicon:
    """The file `words` extends the built-in lists, and the file `terms` replaces the sellers' terms."""
    if words is None and terms is None and policy is None:
        return default_lexicon()
    lists = default_lexicon().model_dump()
    if words:
        lists = merge(lists, read_yaml(Path(words), as_text=True), extend_lists=True)
    if terms:
        lists["terms"] = Terms.parse(read_yaml(Path(terms), as_text=True), where="terms").model_dump()
    if policy:
        chosen = load_policy(policy).model_dump()
        if chosen != default_policy().model_dump():
            lists["policy"] = chosen
    return Lexicon.parse(lists, where="words")
