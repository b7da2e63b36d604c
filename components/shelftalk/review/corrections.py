"""Raters' corrections become pins: titles that are served, and trained on, in place of a model's."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from shelftalk.catalog.rows import screened, source_digest
from shelftalk.errors import InputError
from shelftalk.review.tables import Pin, Product, Round, now
from shelftalk.system import Task
from shelftalk.text.clean import one_line
from shelftalk.text.lexicon import Lexicon


class Correction(NamedTuple):
    key: str  # the product's id
    titles: list[str]
    why_not: str  # empty if it is pinned


def close_round(session: Session, round_: Round, outcome: str, task: Task, lexicon: Lexicon) -> list[Correction]:
    round_.closed_at, round_.outcome = now(), outcome
    corrections = []
    for product in round_.products:
        if not (titles := _distinct_corrections(product)) or task.fact_check is None:
            continue
        why_not = "the raters disagree"
        if len(titles) == 1:
            why_not = "; ".join(f"it {fault}" for fault in task.fact_check(titles[0], product.rows, lexicon))
        if not why_not:
            source = source_digest(product.rows, task.inputs)
            session.merge(
                Pin(task=task.name, source_digest=source, key=product.key, title=titles[0], round_id=round_.id)
            )
        corrections.append(Correction(product.key, titles, why_not))
    return corrections


def _distinct_corrections(product: Product) -> list[str]:
    found: dict[str, str] = {}
    for rating in (rating for item in product.items for rating in item.ratings):
        # The fact check reads past markup, so what is pinned must be what it read.
        if title := one_line(rating.correction):
            found.setdefault(title.casefold(), title)
    return list(found.values())


def pinned_titles(session: Session, task: Task) -> dict[str, str]:
    return {pin.source_digest: pin.title for pin in session.scalars(select(Pin).where(Pin.task == task.name))}


def unpin(session: Session, task: Task, key: str) -> list[str]:
    """Returns the titles that are no longer served."""
    pins = session.scalars(select(Pin).where(Pin.task == task.name, Pin.key == key)).all()
    if not pins:
        raise InputError(f"no {task.name} title is pinned for a product with the id {key!r}")
    for pin in pins:
        session.delete(pin)
    return [pin.title for pin in pins]


def with_pins(
    task: Task, items: Iterable[dict[str, str]], pins: Mapping[str, str], pinned: set[str]
) -> Iterator[dict[str, str]]:
    """Makes each pin the label of its product, whose side of the split stays as it is. `pinned` gets their ids."""
    if not pins:
        yield from items
        return
    key = task.outputs[0]
    for part in task.table.parts(items):
        rows = list(screened(part, task.table, task.inputs))
        usable = task.items([row for row, reason in rows if not reason])
        titles = {item[key]: title for item in usable if (title := pins.get(task.source(item)))}
        pinned.update(titles)
        for item, (row, _) in zip(part, rows, strict=True):
            yield item | {task.label: titles[row[key]]} if row[key] in titles else item
