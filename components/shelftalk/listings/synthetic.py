"""Synthetic listings of the sample's products. A listing's issues are the faults that were put into it."""

import json
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from string import capwords

from shelftalk.listings.tokens import has_digit
from shelftalk.text.clean import one_line

_CLEAN_SHARE = 0.25  # of a product's later listings
_STRAY_SHARE = 0.03
_COLORS = ("Black", "White", "Blue", "Green", "Red", "Grey")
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


# Nothing here is offensive, so that issue is never made.
_FAULTS: dict[str, Callable[[_Title, random.Random], _Title]] = {
    "brand": lambda title, rng: replace(title, brand=rng.choice(("", title.brand[0] + title.brand[2:]))),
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
    rng = random.Random(seed)
    branded = [(row, name) for row in catalog if row["brand"] and (name := _name(row))]
    rows: list[dict[str, str]] = []
    for row, name in rng.sample(branded, min(products, len(branded))):
        rows += _listings(row, name, rows, rng)
    return rows


def _name(row: Mapping[str, str]) -> str:
    """A spoken title ends in the product's noun."""
    _, brand, rest = row["voice_title"].partition(row["brand"].lower())
    words = rest.partition(" with ")[0].split()[-3:]
    return capwords(" ".join(words).removeprefix("and ")) if brand and not has_digit("".join(words)) else ""


def _listings(
    row: Mapping[str, str], name: str, earlier: Sequence[Mapping[str, str]], rng: random.Random
) -> Iterator[dict[str, str]]:
    letters = "".join(rng.choices("BCDFGHKLMRSTVX", k=rng.randint(2, 3)))
    model = f"{letters}-{rng.randrange(100, 10_000)}{rng.choice(('', '', 'X', 'UK'))}"
    clean, color = _Title(one_line(row["brand"]), model, name), rng.choice(_COLORS)
    slots = {"brand": clean.brand, "model": model, "type": name, "color": color}
    for number in range(rng.choice((1, 2, 3, 3, 4, 5, 6, 9))):
        spelled = model.replace("-", rng.choice(("-", "", " ")))
        title = replace(clean, model=spelled, detail=rng.choice(("", color, f"in {color}", row["size"])))
        # The first is always good, so that the curated title can be had from the listings.
        issues = rng.sample(list(_FAULTS), rng.choice((1, 1, 2))) if number and rng.random() > _CLEAN_SHARE else []
        for issue in sorted(issues, key=list(_FAULTS).index):
            title = _FAULTS[issue](title, rng)
        text = rng.choice((str, str, str.lower, str.upper))(str(title))
        attributes, labels = dict(rng.sample(list(slots.items()), rng.randint(0, 4))), " ".join(issues)
        if number > 2 and earlier and rng.random() < _STRAY_SHARE:
            stray = rng.choice(earlier)
            text, attributes, labels = (
                stray["title"],
                {},
                " ".join(sorted({"brand", "model", *stray["issues"].split()})),
            )
        yield {
            "id": f"{row['id']}-{number + 1}",
            "product_id": row["id"],
            "title": text,
            "category": row["category"],
            "attributes": json.dumps(attributes) if attributes else "",
            "product_title": str(clean),
            "good": "0" if labels else "1",
            "issues": labels,
        }
