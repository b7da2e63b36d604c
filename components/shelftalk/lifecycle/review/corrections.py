"""Raters' corrections become pins: titles that are served, and trained on, in place of a model's."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from shelftalk.common.errors import InputError
from shelftalk.common.spool import Spool
from shelftalk.core.task import Task, WritingTask
from shelftalk.data.label_source import LABEL_SOURCE, pinned_source
from shelftalk.data.rows import Rows, find_pin, screened, source_digest
from shelftalk.lifecycle.review.attention import careless_raters
from shelftalk.lifecycle.review.correction_check import as_reason, clean_title, correction_faults
from shelftalk.lifecycle.review.rounds import progress
from shelftalk.lifecycle.review.tables import Pin, Product, Round, WaitingCorrection, now
from shelftalk.lifecycle.review.waiting import dismiss
from shelftalk.text.lexicon import Lexicon

_JUDGED = ("promoted", "refused", "overridden")  # the outcomes that a verdict gives a round


class Correction(NamedTuple):
    key: str  # the product's id
    titles: list[str]
    why_not: str  # empty if it is pinned


class Proposal(NamedTuple):
    """One wording of a product's title, and who wrote it."""

    title: str
    shown: str  # the title that was rated
    raters: list[str]


class Unpinned(NamedTuple):
    pins: list[str]  # the titles that are no longer served
    waiting: list[str]  # and those that no longer wait


def close_round(session: Session, round_: Round, outcome: str, task: Task, lexicon: Lexicon) -> list[Correction]:
    """Only a completed round pins. A correction that is not pinned waits for the engineer."""
    round_.closed_at = now()
    round_.outcome = outcome
    if not isinstance(task, WritingTask):
        return []
    unfinished = _why_unfinished(round_)
    corrections = []
    for product, proposals, uncounted in _corrected_products(round_):
        if proposals:
            pin = session.get(Pin, (task.name, source_digest(product.rows, task.inputs)))
            if pin and _all_say(proposals, pin.title):
                corrections.append(Correction(product.key, [pin.title], ""))
                continue
            reasons = [unfinished, _why_kept(pin), _why_not(proposals, product, task, lexicon)]
            if not any(reasons):
                corrections.append(_pin_proposal(session, task, product, proposals[0]))
                continue
            corrections.append(_keep_waiting(session, task, product, proposals, "; ".join(filter(None, reasons))))
        if uncounted:
            corrections.append(_keep_waiting(session, task, product, uncounted, "its rater is not counted"))
    return corrections


def foresee_waiting(round_: Round, rater: str, task: Task, lexicon: Lexicon) -> list[Correction]:
    """The rater's corrections that would wait even if the round were completed as it stands."""
    found = []
    for product, proposals, _ in _corrected_products(round_):
        own = [proposal.title for proposal in proposals if rater in proposal.raters]
        if own and (why_not := _why_not(proposals, product, task, lexicon)):
            found.append(Correction(product.key, own, why_not))
    return found


def _corrected_products(round_: Round) -> Iterator[tuple[Product, list[Proposal], list[Proposal]]]:
    """Each with the proposals of the raters who count, and those of the others."""
    careless = set(careless_raters(round_))
    counted = {rating.rater for item in round_.items for rating in item.ratings} - careless
    for product in round_.products:
        proposals = _proposals(product, counted)
        uncounted = _proposals(product, careless)
        if proposals or uncounted:
            yield product, proposals, uncounted


def _proposals(product: Product, raters: set[str]) -> list[Proposal]:
    found: dict[str, Proposal] = {}
    for item in product.items:
        for rating in item.ratings:
            title = clean_title(rating.correction)
            if title and rating.rater in raters and not item.planted:
                proposal = found.setdefault(title.casefold(), Proposal(title, item.title, []))
                if rating.rater not in proposal.raters:
                    proposal.raters.append(rating.rater)
    return list(found.values())


def _all_say(proposals: Sequence[Proposal], title: str) -> bool:
    return all(proposal.title.casefold() == title.casefold() for proposal in proposals)


def _why_unfinished(round_: Round) -> str:
    if round_.outcome not in _JUDGED:
        return "its round was closed without a verdict"
    return "" if progress(round_).complete else "its round was not complete"


def _why_kept(pin: Pin | None) -> str:
    """Raters see a model's title and never the pin, so they have not judged one that was made by hand."""
    return f"{pin.by} has pinned another title by hand" if pin and pin.round_id is None else ""


def _why_not(proposals: Sequence[Proposal], product: Product, task: Task, lexicon: Lexicon) -> str:
    if len(proposals) > 1:
        return "the raters disagree"
    return as_reason(correction_faults(task, proposals[0].title, product.rows, lexicon))


def _pin_proposal(session: Session, task: Task, product: Product, proposal: Proposal) -> Correction:
    by = ", ".join(proposal.raters)
    pin_title(session, task, product.key, product.rows, proposal.title, by, round_id=product.round_id)
    return Correction(product.key, [proposal.title], "")


def _keep_waiting(
    session: Session, task: Task, product: Product, proposals: Sequence[Proposal], why: str
) -> Correction:
    source = source_digest(product.rows, task.inputs)
    about = {"task": task.name, "source_digest": source, "key": product.key, "round_id": product.round_id}
    session.add_all(WaitingCorrection(**about, **proposal._asdict(), why=why) for proposal in proposals)
    return Correction(product.key, [proposal.title for proposal in proposals], why)


def pin_title(
    session: Session,
    task: Task,
    key: str,
    rows: Rows,
    title: str,
    by: str,
    *,
    reason: str = "",
    round_id: int | None = None,
) -> str:
    """Returns the title that was pinned for those rows before, if any. The product's corrections stop waiting."""
    source = source_digest(rows, task.inputs)
    pin = session.get(Pin, (task.name, source))
    earlier = pin.title if pin else ""
    session.merge(
        Pin(
            task=task.name,
            source_digest=source,
            key=key,
            title=title,
            round_id=round_id,
            by=by,
            at=now(),
            reason=reason,
            rows=[{column: row.get(column, "") for column in ("id", *task.inputs)} for row in rows],
        )
    )
    dismiss(session, task, key, [source])
    return earlier


def unpin(session: Session, task: Task, key: str) -> Unpinned:
    pins = session.scalars(select(Pin).where(Pin.task == task.name, Pin.key == key)).all()
    waiting = dismiss(session, task, key, [pin.source_digest for pin in pins])
    if not pins and not waiting:
        raise InputError(f"no {task.name} title is pinned for a product with the id {key!r}, and none waits")
    for pin in pins:
        session.delete(pin)
    return Unpinned([pin.title for pin in pins], waiting)


def with_pins(
    task: Task, items: Iterable[dict[str, str]], pins: Mapping[str, str], pinned: set[str]
) -> Iterator[dict[str, str]]:
    """Makes each pin the label of its product, whose side of the split stays as it is. `pinned` gets their ids."""
    if not pins:
        yield from items
        return
    # A product's listings may lie anywhere in a file, so all must be read before the first can have its label.
    with closing(Spool(("", item) for item in items)) as spool:
        key = task.item_kind.key
        gathered = task.item_kind.gather(screened(spool.values(), task.table, task.inputs))
        usable = (each.item for each in gathered if not each.reason)
        titles = {}
        for product in usable:
            if title := find_pin(pins, task.item_kind.source(product), product):
                titles[product[key]] = title
        pinned.update(titles)
        for item, (row, _) in zip(spool.values(), screened(spool.values(), task.table, task.inputs), strict=True):
            title = titles.get(row[key] or row["id"])
            yield _with_pin(task, item, title) if title else item


def _with_pin(task: Task, item: dict[str, str], title: str) -> dict[str, str]:
    """What the file says of the earlier label's source goes with that label."""
    source = {LABEL_SOURCE: pinned_source(item)} if item.get(LABEL_SOURCE) else {}
    return item | {task.label: title} | source
