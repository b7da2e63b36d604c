"""Synthetic listings of the bundled products. A listing's issues are the faults that were put into it."""

import json
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from shelftalk.data.listings.goods import Goods, goods_in

_CLEAN_SHARE = 0.25  # of a product's later listings
_STRAY_SHARE = 0.03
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
    if rng.random() < 0.4:
        return replace(title, before=f"{words} {title.before}")
    return replace(title, after=f"{title.after} {words}")


def _with_a_wrong_brand(title: _Title, rng: random.Random) -> _Title:
    misspelled = title.brand[0] + title.brand[2:]
    # With no model either, a second fault could leave no word at all.
    return replace(title, brand=rng.choice(("", misspelled)) if title.model else misspelled)


# Nothing here is offensive, so that issue is never made.
_FAULTS: dict[str, Callable[[_Title, random.Random], _Title]] = {
    "brand": _with_a_wrong_brand,
    "model": lambda title, rng: replace(title, model=""),
    "type": lambda title, rng: replace(title, name=""),
    "condition": lambda title, rng: _added(title, rng.choice(_CONDITIONS), rng),
    "seller": lambda title, rng: _added(title, rng.choice((*_SELLER_TALK, str(rng.randrange(10**12, 10**13)))), rng),
    "bundle": lambda title, rng: _added(title, rng.choice(_BUNDLES), rng),
    "repeat": lambda title, rng: replace(title, after=f"{title.model or title.name or title.brand} {title.after}"),
    "encoding": lambda title, rng: _added(title, rng.choice(("Â®", "&amp;nbsp;", "<br>", "\ufffd")), rng),
    "grammar": lambda title, rng: _added(title, rng.choice(("for with the", "top hot xl pro max", "neu mit und")), rng),
}


def synthetic_listings(catalog: Sequence[Mapping[str, str]], products: int, seed: int) -> list[dict[str, str]]:
    """Of the catalog's products and the bundled ones: first those with a model number, then those with a color."""
    rng = random.Random(seed)
    found = goods_in(catalog)
    rng.shuffle(found)
    chosen = sorted(found, key=lambda goods: not goods.model)[:products]
    rng.shuffle(chosen)
    rows: list[dict[str, str]] = []
    for goods in chosen:
        rows += _listings(goods, rows, rng)
    return rows


def _listings(goods: Goods, earlier: Sequence[Mapping[str, str]], rng: random.Random) -> Iterator[dict[str, str]]:
    clean = _Title(goods.brand, goods.model, goods.name)
    slots = {"brand": goods.brand, "model": goods.model, "type": goods.name, "color": goods.color}
    stated = [(name, value) for name, value in slots.items() if value]
    details = ("", goods.color, f"in {goods.color}", f"- {goods.color}") if goods.color else ("",)
    # Each is made once at most, or the sellers could come to agree on a fault.
    unused = [issue for issue in _FAULTS if goods.model or issue != "model"]
    rng.shuffle(unused)
    for number in range(rng.choice((1, 2, 3, 3, 4, 5, 6, 9))):
        spelled = goods.model.replace("-", rng.choice(("-", "", " ")))
        title = replace(clean, model=spelled, detail=rng.choice(details))
        # The first is always good and keeps its case, so that the curated title can be had from the listings.
        count = rng.choice((1, 1, 2)) if number and rng.random() > _CLEAN_SHARE else 0
        issues = sorted(unused[:count], key=list(_FAULTS).index)
        del unused[:count]
        for issue in issues:
            title = _FAULTS[issue](title, rng)
        text = rng.choice((str, str, str.lower, str.upper))(str(title)) if number else str(title)
        attributes = dict(rng.sample(stated, rng.randint(0, len(stated))))
        if number > 2 and earlier and rng.random() < _STRAY_SHARE:
            stray = rng.choice(earlier)
            text = stray["title"]
            attributes = {}
            issues = sorted({"brand", "model", *stray["issues"].split()})
        yield {
            "id": f"{goods.id}-{number + 1}",
            "product_id": goods.id,
            "title": text,
            "category": goods.category,
            "attributes": json.dumps(attributes) if attributes else "",
            "product_title": str(clean),
            "good": "0" if issues else "1",
            "issues": " ".join(issues),
        }
