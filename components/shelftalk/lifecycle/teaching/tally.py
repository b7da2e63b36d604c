"""What a labelling has cost and brought, for MLflow and for people."""

from dataclasses import dataclass, field

from shelftalk.lifecycle.teaching.replies import Reply


@dataclass
class Tally:
    reused: int = 0  # replies that earlier runs stored for these products
    replies: int = 0  # of this run
    failures: dict[str, str] = field(default_factory=dict)  # why a request got no reply, by its digest
    prompt_tokens: int = 0
    completion_tokens: int = 0
    uncounted: int = 0  # replies that came without a count of their tokens

    def add_tokens(self, reply: Reply) -> None:
        self.prompt_tokens += reply.prompt_tokens
        self.completion_tokens += reply.completion_tokens
        if not reply.prompt_tokens and not reply.completion_tokens:
            self.uncounted += 1

    def metrics(self) -> dict[str, float]:
        return {
            "replies": self.replies,
            "reused": self.reused,
            "failed": len(self.failures),
            "prompt_tokens": self.prompt_tokens,
            "completion_tokens": self.completion_tokens,
        }

    def describe(self) -> list[str]:
        replies = f"Replies: {self.replies:,} new, {self.reused:,} from earlier runs"
        if self.failures:
            replies += f", {len(self.failures):,} failed"
        tokens = f"Tokens: {self.prompt_tokens:,} in, {self.completion_tokens:,} out"
        if self.uncounted:
            tokens += f"; the server did not count those of {self.uncounted:,} replies"
        return [replies, tokens]
