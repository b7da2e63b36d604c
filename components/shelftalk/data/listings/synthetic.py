"""Synthetic listings of the bundled products. A listing's issues are the faults that were put into it."""

import json
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from shelftalk.data.listings.product_facts import ProductFacts, read_product_facts

_CLEAN_SHARE = 0.25  # of a product's later listings
_STRAY_SHARE = 0.03  # of the listings from the fourth on, which are then another product's
_FIRST_POSSIBLE_STRAY = 3
_SHARE_ADDED_IN_FRONT = 0.4
# Drawn from evenly, so a repeated entry is likelier.
_LISTINGS_OF_A_PRODUCT = (1, 2, 3, 3, 4, 5, 6, 9)
_FAULTS_OF_A_LISTING = (1, 1, 2)
_LETTER_CASES: tuple[Callable[[str], str], ...] = (str, str, str.lower, str.upper)
_CONDITIONS = ("NEW!!", "Brand New", "used", "Refurbished", "open box", "sealed", "2 year warranty")
_SELLER_TALK = ("free shipping", "FAST DELIVERY", "best price", "on sale for $19.99", "| Bargain Barn", "genuine")
_BUNDLES = ("lot of 3", "+ bonus carry bag", "bundle with extras", "x5 wholesale")


@dataclass(frozen=True)
class _Title:
    brand: str
    model: str
    name: str
    detail: str = ""
    before: str = ""
    after: str = ""

    def __str__(self) -> str:
        return " ".join(f"{self.before} {self.brand} {self.model} {self.name} {self.detail} {self.after}".split())


def _added(title: _Title, words: str, rng: random.Random) -> _Title:
    if rng.random() < _SHARE_ADDED_IN_FRONT:
        return replace(title, before=f"{words} {title.before}")
    return replace(title, after=f"{title.after} {words}")


def _with_a_wrong_brand(title: _Title, rng: random.Random) -> _Title:
    misspelled = title.brand[0] + title.brand[2:]
    # With no model either, a second fault could leave no word at all.
    return replace(title, brand=rng.choice(("", misspelled)) if title.model else misspelled)


def _with_seller_talk(title: _Title, rng: random.Random) -> _Title:
    barcode = str(rng.randrange(10**12, 10**13))
    return _added(title, rng.choice((*_SELLER_TALK, barcode)), rng)


# Nothing here is offensive, so that issue is never made.
_FAULTS: dict[str, Callable[[_Title, random.Random], _Title]] = {
    "brand": _with_a_wrong_brand,
    "model": lambda title, rng: replace(title, model=""),
    "type": lambda title, rng: replace(title, name=""),
    "condition": lambda title, rng: _added(title, rng.choice(_CONDITIONS), rng),
    "seller": _with_seller_talk,
    "bundle": lambda title, rng: _added(title, rng.choice(_BUNDLES), rng),
    "repeat": lambda title, rng: replace(title, after=f"{title.model or title.name or title.brand} {title.after}"),
    "encoding": lambda title, rng: _added(title, rng.choice(("Â®", "&amp;nbsp;", "<br>", "\ufffd")), rng),
    "grammar": lambda title, rng: _added(title, rng.choice(("for with the", "top hot xl pro max", "neu mit und")), rng),
}


def synthetic_listings(catalog: Sequence[Mapping[str, str]], products: int, seed: int) -> list[dict[str, str]]:
    """Of the catalog's products and the bundled ones: first those with a model number, then those with a color."""
    rng = random.Random(seed)
    found = read_product_facts(catalog)
    rng.shuffle(found)
    chosen = sorted(found, key=lambda product: not product.model)[:products]
    rng.shuffle(chosen)
    rows: list[dict[str, str]] = []
    for product in chosen:
        rows += _listings(product, rows, rng)
    return rows


def _listings(
    product: ProductFacts, earlier: Sequence[Mapping[str, str]], rng: random.Random
) -> Iterator[dict[str, str]]:
    clean = _Title(product.brand, product.model, product.name)
    slots = {"brand": product.brand, "model": product.model, "type": product.name, "color": product.color}
    stated = [(name, value) for name, value in slots.items() if value]
    details = ("", product.color, f"in {product.color}", f"- {product.color}") if product.color else ("",)
    # Each is made once at most, or the sellers could come to agree on a fault.
    unused = [issue for issue in _FAULTS if product.model or issue != "model"]
    rng.shuffle(unused)
    for number in range(rng.choice(_LISTINGS_OF_A_PRODUCT)):
        spelled = product.model.replace("-", rng.choice(("-", "", " ")))
        title = replace(clean, model=spelled, detail=rng.choice(details))
        # The first is always good and keeps its case, so that the curated title can be had from the listings.
        is_faulty = number > 0 and rng.random() > _CLEAN_SHARE
        count = rng.choice(_FAULTS_OF_A_LISTING) if is_faulty else 0
        issues = sorted(unused[:count], key=list(_FAULTS).index)
        del unused[:count]
        for issue in issues:
            title = _FAULTS[issue](title, rng)
        text = str(title)
        if number > 0:
            change_case = rng.choice(_LETTER_CASES)
            text = change_case(text)
        attributes = dict(rng.sample(stated, rng.randint(0, len(stated))))
        if number >= _FIRST_POSSIBLE_STRAY and earlier and rng.random() < _STRAY_SHARE:
            stray = rng.choice(earlier)
            text = stray["title"]
            attributes = {}
            issues = sorted({"brand", "model", *stray["issues"].split()})
        yield {
            "id": f"{product.id}-{number + 1}",
            "product_id": product.id,
            "title": text,
            "category": product.category,
            "attributes": json.dumps(attributes) if attributes else "",
            "product_title": str(clean),
            "good": "0" if issues else "1",
            "issues": " ".join(issues),
        }
