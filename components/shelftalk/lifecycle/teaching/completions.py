"""The body of a chat API's reply. Compatible servers leave out much of what OpenAI's has, so little is required."""

from typing import Any

from pydantic import BaseModel, Field, OnErrorOmit, ValidationError

from shelftalk.lifecycle.teaching.replies import CUT_OFF, REFUSED

_MOST_TOKENS = 2**31 - 1  # that a database's integer holds


class _Part(BaseModel):
    text: str


class _Message(BaseModel):
    content: str | list[OnErrorOmit[_Part]] | None = None  # a part without text holds reasoning
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message = _Message()
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = Field(default=None, ge=0, le=_MOST_TOKENS)
    completion_tokens: int | None = Field(default=None, ge=0, le=_MOST_TOKENS)


class Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: Any = None  # read apart, so that a wrong count does not lose a reply

    @property
    def text(self) -> str:
        message = self.choices[0].message
        if isinstance(message.content, list):
            return "".join(part.text for part in message.content)
        return message.content or message.refusal or ""

    @property
    def finish_reason(self) -> str:
        choice = self.choices[0]
        if choice.message.refusal:
            return REFUSED
        return choice.finish_reason if choice.finish_reason in (CUT_OFF, REFUSED) else "stop"

    @property
    def tokens(self) -> tuple[int, int]:
        """Of the prompt, and of the reply."""
        try:
            usage = _Usage.model_validate(self.usage)
        except ValidationError:
            return 0, 0
        return usage.prompt_tokens or 0, usage.completion_tokens or 0
