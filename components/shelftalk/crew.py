"""Who runs a model on the shards of a long input: this process, or others that work on several at once."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from shelftalk.memo import Memo
from shelftalk.system import Row

Served = list[dict[str, Any]]
Begun = TypeVar("Begun")


@dataclass(frozen=True)
class Crew:
    begin: Callable[[Sequence[Row]], Callable[[], Served]]  # takes a shard, and gives the way to wait for its outputs
    ahead: Callable[[], int] = lambda: 0  # shards to begin before the first is waited for

    def in_order(self, shards: Iterable[Begun]) -> Iterator[Begun]:
        """Taking a shard from `shards` begins it."""
        waiting: deque[Begun] = deque()
        for shard in shards:
            waiting.append(shard)
            while len(waiting) > self.ahead():
                yield waiting.popleft()
        yield from waiting

    def remembering(self, memo: Memo, source_of: Callable[[Row], str]) -> "Crew":
        """One that runs the model only on sources that are in neither the memo nor an earlier shard."""
        under_way: set[str] = set()

        def begin(rows: Sequence[Row]) -> Callable[[], Served]:
            sources = [source_of(row) for row in rows]
            missing = {s: row for s, row in zip(sources, rows, strict=True) if s not in memo and s not in under_way}
            under_way.update(missing)
            wait = self.begin(list(missing.values()))

            def finish() -> Served:
                memo.add(dict(zip(missing, wait(), strict=True)))
                under_way.difference_update(missing)
                return [memo[source] for source in sources]

            return finish

        return Crew(begin, self.ahead)
