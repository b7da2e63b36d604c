"""One person's answers, sent in again under another name, would count as a second opinion."""

from collections import Counter
from collections.abc import Mapping

from shelftalk.common.errors import InputError
from shelftalk.core.question import Answer
from shelftalk.lifecycle.review.ratings import answers_by
from shelftalk.lifecycle.review.tables import Item, Round

_FEWEST_SHARED = 30  # titles, unless the round has fewer
_MOST_DIFFERING = 0.02  # of the shared scores, in a copy with a few edits
_FEWEST_UNUSUAL = 20  # honest raters agree on the usual score, but hardly on so many of the others

Answers = Mapping[Item, Answer]


def refuse_copy(round_: Round, rater: str, sheet: Answers, merged: Answers, *, not_a_copy: bool) -> None:
    """Raises if the rater's answers are nearly another rater's. With `not_a_copy`, it adds a note to the round instead.

    `merged` is the sheet together with the rater's stored answers, and shows a copy that is sent in pieces.
    `sheet` alone shows a copy that follows some honest work.
    """
    others = {rating.rater for item in round_.items for rating in item.ratings} - {rater}
    for other in sorted(others):
        theirs = answers_by(round_, other)
        likeness = _likeness(round_, merged, theirs) or _likeness(round_, sheet, theirs)
        note = _note(rater, other)
        if not likeness or note in round_.notes:
            continue
        if not not_a_copy:
            raise InputError(
                f"nothing was stored, because this looks like a copy of {other}'s ratings: {likeness}. "
                f"If {rater} did rate alone, add --not-a-copy, and the verdict will mention it"
            )
        round_.notes = [*round_.notes, note]  # a new list, as a change inside a JSON column is not saved


def _likeness(round_: Round, ours: Answers, theirs: Answers) -> str:
    """Why `ours` looks like a copy of `theirs`. Empty if it does not."""
    shared = ours.keys() & theirs.keys()
    if len(shared) >= min(_FEWEST_SHARED, len(round_.items)) and all(ours[item] == theirs[item] for item in shared):
        return f"the answers are the same on all {len(shared):,} titles that both rated"
    is_scale = len(round_.question.choices) > 2  # on good or bad, honest raters can agree almost throughout
    with_usual_score = max(Counter(ours[item].score for item in shared).values(), default=0)
    unusual = len(shared) - with_usual_score
    differing = sum(ours[item].score != theirs[item].score for item in shared)
    if is_scale and unusual >= _FEWEST_UNUSUAL and differing <= _MOST_DIFFERING * len(shared):
        return f"the scores are the same on {len(shared) - differing:,} of the {len(shared):,} titles that both rated"
    return ""


def _note(*raters: str) -> str:
    """The same for either order, so that a pair is asked about once."""
    return f"The ratings of {' and '.join(sorted(raters))} are as alike as copies, and were stored with --not-a-copy."
