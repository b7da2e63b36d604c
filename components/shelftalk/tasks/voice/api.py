"""The request and the reply of /v1/voice."""

from pydantic import Field

from shelftalk.core.api import MaxWords, Reply, RequestItem, ShortText, TitleText
from shelftalk.core.results import Status


class CatalogItem(RequestItem):
    id: ShortText | None = None
    title: TitleText = Field(examples=["Harrow Lane Pizza Sauce, 14 oz"])
    brand: ShortText | None = None
    container: ShortText | None = Field(default=None, examples=["jar"])
    size: ShortText | None = None
    max_words: MaxWords | None = None

    def word_limit(self) -> int | None:
        return self.max_words


class VoiceTitle(Reply):
    id: str | None
    title: str
    voice_title: str
    confidence: float
    status: Status
    reason: str
