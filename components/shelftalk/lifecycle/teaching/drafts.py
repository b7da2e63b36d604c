"""From a reply to a draft that has been checked, and from the accepted drafts to rows that can be trained on."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from shelftalk.core.task import Task
from shelftalk.data.label_source import LABEL_SOURCE, model_mark
from shelftalk.data.rows import MAX_CHARACTERS, Row
from shelftalk.lifecycle.review.correction_check import as_reason
from shelftalk.lifecycle.teaching.answers import answer_lines
from shelftalk.lifecycle.teaching.guides.base import Draft, Guide
from shelftalk.lifecycle.teaching.products import Products
from shelftalk.lifecycle.teaching.replies import CUT_OFF, REFUSED, Reply
from shelftalk.text.lexicon import Lexicon

_LONGEST_DRAFT = MAX_CHARACTERS["title"]


class Drafted(NamedTuple):
    item: Row
    draft: Draft


def read_draft(guide: Guide, reply: Reply, item: Row, lexicon: Lexicon) -> Draft:
    answer = answer_lines(reply.text)
    if fault := _why_unreadable(reply, answer):
        return Draft(" ".join(reply.text.split())[:_LONGEST_DRAFT], [fault])
    return guide.read(answer, item, lexicon)


def _why_unreadable(reply: Reply, answer: Sequence[str]) -> str:
    if reply.finish_reason == CUT_OFF:
        return "was cut off: raise teacher.longest_reply"
    if reply.finish_reason == REFUSED:
        return "is a refusal"
    if not answer:
        return "is empty"
    if len(answer[0]) > _LONGEST_DRAFT:
        return f"has over {_LONGEST_DRAFT:,} characters"
    return ""


def set_aside_columns(task: Task) -> tuple[str, ...]:
    """None is a label's, so that nobody trains on these drafts by mistake."""
    return (task.item_kind.key, *task.item_kind.shown, "draft", "reason")


def set_aside_row(task: Task, drafted: Drafted) -> dict[str, str]:
    cells = {**drafted.item, "draft": drafted.draft.text, "reason": as_reason(drafted.draft.faults)}
    return {column: cells[column] for column in set_aside_columns(task)}


def labelled_rows(products: Products, accepted: Sequence[Drafted], model: str) -> Iterator[dict[str, str]]:
    """The rows with a label or an accepted draft, and the other listings of their products, which a model reads too."""
    task = products.task
    drafts = {_input_of(task, row): draft for item, draft in accepted for row in task.item_kind.own_rows(item)}
    with_listings = {item.get("product_id") for item, _ in accepted}
    if task.item_kind.has_listings:
        with_listings.update(row["product_id"] for row, reason in products.rows() if row[task.label] and not reason)
    with_listings -= {"", None}

    for row, reason in products.rows():
        if reason:
            continue
        if row[task.label]:
            yield dict(row)
        elif draft := drafts.get(_input_of(task, row)):
            yield {**row, **draft.cells, LABEL_SOURCE: model_mark(model)}
        elif row.get("product_id") in with_listings:
            yield {**row, LABEL_SOURCE: ""}


def _input_of(task: Task, row: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(row[column] for column in task.inputs)
