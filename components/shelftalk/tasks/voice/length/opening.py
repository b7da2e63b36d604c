"""The words before a product's name, which say how much is bought, and shorter ways to say them."""

from typing import NamedTuple

from shelftalk.tasks.voice.length.quantities import Quantity
from shelftalk.text.amounts import Role
from shelftalk.text.grammar import is_plural, plural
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


def find_opening(texts: list[str], quantities: list[Quantity], given: Parse, limit: int) -> Opening:
    """It ends before the place `limit`, where the brand starts."""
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


def shorter_opening(opening: Opening, noun: str, first_word: str, given: Parse) -> list[str]:
    """Without the container, and with every amount. `noun` and `first_word` are of the name that follows."""
    words = opening.words
    if words == ["a", "pair", "of"]:
        return [] if is_plural(noun) and noun in given.lexicon.pair_forms and "pair" not in given.texts else words
    if len(words) < 3 or words[0] not in ARTICLES:
        return words
    if words[-1] != "of":
        return _bare_count(opening, noun, first_word, given)
    container = words[-2]
    if not opening.quantities:
        return words if container in _GROUPS or len(words) > 3 else []
    last = opening.quantities[-1]
    if last.places.stop != len(words) - 2 or not last.units:
        return words  # no container follows the amount: "a 6 pack of"
    if last.units[-1] == "count" and container != "set":
        return words[1:-2] if is_plural(noun) and "of" not in words[:-1] else words[:-2]
    if container in _GROUPS and container != "pack":
        return words
    if len(opening.quantities) > 1:  # "a 6 pack of 12 ounce cans of"
        return words[:-2] if "of" in words[:-1] else words
    return _in_units(words[1:-2], last, given) or words


def _bare_count(opening: Opening, noun: str, first_word: str, given: Parse) -> list[str]:
    """A box of 6 waffles is 6 waffles. But a pack of 6 chips may be 6 bags, and "6 9 hills" sounds like 69."""
    count = opening.words[-1]
    counts_pieces = any(amount.number == count and amount.role == Role.COUNT for amount in given.amounts)
    is_countable = is_plural(noun) and (counts_pieces or noun in given.lexicon.durable_forms)
    is_only_a_count = opening.words[2:] == ["of", count] and opening.words[1] != "set"
    return [count] if is_only_a_count and is_countable and not first_word[0].isdigit() else opening.words


def _in_units(words: list[str], size: Quantity, given: Parse) -> list[str]:
    """ "14 ounces of" for the words "14 ounce". Empty if they are no size, as in "a 30 foot roll of"."""
    unit = given.lexicon.units.get(size.units[-1])
    if unit is None or unit.kind != "size":
        return []
    if size.numbers[-1] in ONE and len(size.numbers) == 1:
        return [*words, "of"]
    if not words[0][0].isdigit():  # "a half gallon of"
        return ["a", *words, "of"] if words[0] in ("half", "quarter") else []
    return [*words[:-1], plural(words[-1]), "of"]
