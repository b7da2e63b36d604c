"""The words before a product's name, which say how much is bought, and shorter ways to say them."""

from typing import NamedTuple

from shelftalk.tasks.voice.length.quantities import Quantity, find_quantities
from shelftalk.tasks.voice.length.vocabulary import Vocabulary
from shelftalk.text.amounts import Role
from shelftalk.text.grammar import article, is_plural, plural
from shelftalk.text.numbers import ONE
from shelftalk.text.parse import Parse

ARTICLES = ("a", "an")
# These say that there are several, so they are no mere packaging.
_GROUPS = ("bunch", "bundle", "case", "lot", "multipack", "pack", "pair", "set")
_OTHER_CONTAINERS = ("bar", "bars", "roll", "rolls", "stick", "sticks", "strip", "strips")


class Opening(NamedTuple):
    """Such as "a 14 ounce jar of", "a box of 6", or just "a"."""

    words: list[str]
    quantities: list[Quantity]


def find_opening(texts: list[str], limit: int, given: Parse, vocabulary: Vocabulary) -> Opening:
    """It ends before the place `limit`, where the brand starts."""
    quantities = find_quantities(texts[:limit], vocabulary)
    starting_at = {quantity.places.start: quantity for quantity in quantities}
    end = 1 if limit and texts[0] in ARTICLES else 0
    at = end
    while at < min(limit, len(texts) - 1):
        if at in starting_at:
            at = starting_at[at].places.stop
        elif texts[at] == "of" and at:
            at += 1
            end = at
        elif _is_container(texts[at], given):
            at += 1
        else:
            break
    count = starting_at.get(end)
    if count and end < limit and _counts_pieces(count, texts, given):
        end = count.places.stop
    return Opening(texts[:end], [quantity for quantity in quantities if quantity.places.stop <= end])


def _is_container(word: str, given: Parse) -> bool:
    in_column = word in (given.container, plural(given.container))
    return in_column or word in given.lexicon.container_forms or word in _GROUPS or word in _OTHER_CONTAINERS


def _counts_pieces(quantity: Quantity, texts: list[str], given: Parse) -> bool:
    """Is it the 6 of "a box of 6", or the 12 ounce of "a 6 pack of 12 ounce"?"""
    places = quantity.places
    if places.start < 2 or places.stop == len(texts):
        return False
    if not quantity.units:
        return len(places) == 1
    unit = given.lexicon.units.get(quantity.units[0])
    return texts[places.start - 2] == "pack" and unit is not None and unit.kind != "measure"


def shorter_opening(opening: Opening, noun: str, before_a_number: bool, given: Parse) -> list[str]:
    """Without the container, and with every amount. `noun` is the product's."""
    words = opening.words
    match words:
        case ["a", "pair", "of"]:
            is_implied = is_plural(noun) and noun in given.lexicon.pair_forms and "pair" not in given.texts
            return [] if is_implied and not before_a_number else words
        case ["a" | "an", container, "of"] if not opening.quantities:
            return words if container in _GROUPS or before_a_number else []
        case ["a" | "an", container, "of", count] if container != "set" and not before_a_number:
            return _shorter_count(words, count, noun, given)
        case ["a" | "an", count, "pack", "of"] if not before_a_number and count.isdigit():
            return _shorter_count(words, count, noun, given)
        case ["a" | "an", *_, "of"] if opening.quantities:
            return _without_container(opening, noun, given)
    return words


def _shorter_count(words: list[str], count: str, noun: str, given: Parse) -> list[str]:
    """A box of 6 waffles is 6 waffles. But a pack of 6 chips may be 6 bags of them."""
    if count in ONE:
        return [] if is_plural(noun) or noun in given.lexicon.mass_nouns else ["a"]
    if not is_plural(noun):
        return [article(count), count, "pack"] if "pack" in words else words
    counts_pieces = any(amount.number == count and amount.role == Role.COUNT for amount in given.amounts)
    return [count] if counts_pieces or noun in given.lexicon.durable_forms else words


def _without_container(opening: Opening, noun: str, given: Parse) -> list[str]:
    last = opening.quantities[-1]
    amounts = opening.words[: last.places.stop]
    packaging = opening.words[last.places.stop : -1]
    if not last.units or last.units[-1] == "pack" or len(packaging) > 1 or packaging == ["set"]:
        return opening.words
    if "of" in amounts:  # "a 6 pack of 12 ounce cans of"
        return amounts
    if last.units[-1] == "count":  # "a 20 count box of"
        return amounts[1:] if is_plural(noun) else amounts
    if len(opening.quantities) > 1 or packaging in ([], ["case"]):
        return opening.words
    return _in_units(amounts[1:], last, given) or opening.words


def _in_units(words: list[str], size: Quantity, given: Parse) -> list[str]:
    """The words "14 ounce" as "14 ounces of". Empty if they are no size, as in "a 30 foot roll of"."""
    unit = given.lexicon.units.get(size.units[-1])
    if unit is None or unit.kind != "size":
        return []
    if words[0] in ("half", "quarter"):
        return ["a", *words, "of"]
    if not words[0][0].isdigit():
        return []
    is_one = len(size.numbers) == 1 and size.numbers[0] in ONE
    return [*words[:-1], words[-1] if is_one else plural(words[-1]), "of"]
