"""An exported decoder's states during a search."""

import numpy as np

from shelftalk.nn.decoding.search import Ending, NextTokens
from shelftalk.nn.export.graphs import NEXT, SCORES, TOKENS, Graph
from shelftalk.nn.pointer.example import END, START, Arrays


def select_rows(arrays: Arrays, rows: list[int]) -> Arrays:
    return {name: array[rows] for name, array in arrays.items()}


class ExportedStates:
    """Copying a row costs nearly as much as a step. So each of the search's rows may lie in any slot of the arrays."""

    start_token = START
    end_token = END

    def __init__(self, step: Graph, state: Arrays) -> None:
        self._step = step
        self._state = {name: array.copy() for name, array in state.items()}
        self._slots = list(range(len(state["words"])))  # for each row

    def extend(self, parents: list[int], tokens: list[int], best: int, ending: Ending) -> NextTokens:
        self._rearrange([self._slots[parent] for parent in parents])
        tokens_by_slot = np.empty((len(tokens), 1), np.int64)
        tokens_by_slot[self._slots, 0] = tokens
        outputs = self._step(self._state | {TOKENS: tokens_by_slot})
        scores = outputs.pop(SCORES)[self._slots, -1]
        self._state |= {name.removeprefix(NEXT): array for name, array in outputs.items()}
        if ending is Ending.FORBIDDEN:
            scores[:, END] = -np.inf
        elif ending is Ending.FORCED:
            scores[:, np.arange(scores.shape[1]) != END] = -np.inf
        return _likeliest(scores, best)

    def _rearrange(self, sources: list[int]) -> None:
        """Gives each new row the content of its slot in `sources`, with as few copies as can be."""
        count = len(sources)
        if count > len(self._slots):
            self._state = select_rows(self._state, sources)
            self._slots = list(range(count))
            return
        # Only the first `count` slots remain. Of the rows that come from one of them, one can stay there.
        staying_row = {slot: row for row, slot in enumerate(sources) if slot < count}
        free_slots = [slot for slot in range(count) if slot not in staying_row]
        moving_rows = [row for row, slot in enumerate(sources) if staying_row.get(slot) != row]
        self._slots = list(sources)
        for row, slot in zip(moving_rows, free_slots, strict=True):
            self._slots[row] = slot
        if moving_rows:
            into = np.array(free_slots)
            out_of = np.array([sources[row] for row in moving_rows])
            for array in self._state.values():
                array[into] = array[out_of]
        self._state = {name: array[:count] for name, array in self._state.items()}


def _likeliest(scores: np.ndarray, count: int) -> NextTokens:
    tokens = scores.argmax(1)[:, None] if count == 1 else np.argsort(-scores, axis=1, kind="stable")[:, :count]
    values = np.take_along_axis(scores, tokens, axis=1)
    return [list(zip(*row, strict=True)) for row in zip(tokens.tolist(), values.tolist(), strict=True)]
