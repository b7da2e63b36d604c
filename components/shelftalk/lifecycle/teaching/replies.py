"""The teacher's replies. Each is stored as it came, so nobody pays for it twice, and a later check can read it anew."""

from dataclasses import dataclass

from sqlalchemy import select

from shelftalk.core.task import Task
from shelftalk.lifecycle.review.database import Reviews
from shelftalk.lifecycle.review.tables import TeacherReply
from shelftalk.lifecycle.teaching.products import Request
from shelftalk.lifecycle.teaching.settings import TeacherSettings
from shelftalk.storage.workspace import Workspace

CUT_OFF = "length"
REFUSED = "content_filter"


@dataclass(frozen=True)
class Reply:
    text: str
    finish_reason: str  # in the API's words
    prompt_tokens: int = 0  # both are 0 if the server does not count
    completion_tokens: int = 0


class ReplyStore:
    """Those of one model for one task."""

    def __init__(self, task: Task, workspace: Workspace, settings: TeacherSettings) -> None:
        self._task = task
        self._settings = settings
        self._reviews = Reviews(workspace)

    def load(self) -> dict[str, Reply]:
        """By their requests' digests. One that was cut off does not count once a longer reply is allowed."""
        query = select(TeacherReply).filter_by(task=self._task.name, model=self._settings.model)
        with self._reviews.reading() as session:
            return {
                each.request_digest: Reply(each.reply, each.finish_reason, each.prompt_tokens, each.completion_tokens)
                for each in session.scalars(query)
                if each.finish_reason != CUT_OFF or each.token_limit >= self._settings.longest_reply
            }

    def add(self, request: Request, reply: Reply) -> None:
        stored = TeacherReply(
            task=self._task.name,
            request_digest=request.digest,
            source_digest=self._task.item_kind.source(request.item),
            model=self._settings.model,
            reply=reply.text,
            finish_reason=reply.finish_reason,
            token_limit=self._settings.longest_reply,
            prompt_tokens=reply.prompt_tokens,
            completion_tokens=reply.completion_tokens,
        )
        with self._reviews.transaction() as session:
            session.merge(stored)
