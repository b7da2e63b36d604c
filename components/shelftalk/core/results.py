"""What systems predict, and what leaves a model."""

from typing import Literal, NamedTuple

Status = Literal["ok", "pinned", "fallback", "too_long", "rejected"]
PINNED_REASON = "a person's own title"


class Candidate(NamedTuple):
    """A title that a system proposes. It has not been checked."""

    text: str
    confidence: float


Candidates = list[Candidate]  # for one item, the best first


class Title(NamedTuple):
    """A title as it is served."""

    text: str
    confidence: float
    status: Status = "ok"
    reason: str = ""  # for any other status


class Judgement(NamedTuple):
    """Whether a title is good."""

    good: bool
    confidence: float  # that it is good
    issues: tuple[str, ...] = ()
    unusable: str = ""  # why the row could not be judged

    @property
    def status(self) -> str:
        if self.unusable:
            return "rejected"
        return "good" if self.good else "bad"
