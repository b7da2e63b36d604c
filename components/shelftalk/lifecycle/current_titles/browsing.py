"""Which rows of an output a page shows.

A page starts after a row's place in the view, and not after a count of rows. So a deep page is as quick as the first,
and no row is skipped when those before it have been pinned.
"""

from functools import lru_cache
from typing import Any, Literal, NamedTuple

from shelftalk.lifecycle.current_titles.search import match_expression, query_parts, searchable, status_mark
from shelftalk.lifecycle.current_titles.titles import Titles

View = Literal["unsure", "shared"]
ROWS_ON_A_PAGE = 50
MOST_COUNTED = 10_000  # of a search's rows. To count them all, it would have to read them all.
END = 2**53  # a place after every row
_MOST_WITH_ONE_ID = 10

# The rows that leave the view of shared titles: first those that no longer have their title, and then all of a group
# that has only one product left, or only pinned ones.
_LEAVE_GROUPS = """
CREATE TEMP TABLE gone (number INTEGER PRIMARY KEY);
INSERT INTO gone SELECT number FROM hidden;
INSERT INTO gone SELECT number FROM pinned CROSS JOIN titles USING (number) WHERE pinned_key != title_key;

CREATE TEMP TABLE settled AS
SELECT title_key FROM (
    SELECT DISTINCT title_key
    FROM (SELECT number FROM hidden UNION SELECT number FROM pinned)
    CROSS JOIN shared USING (number) CROSS JOIN titles USING (number)
) AS touched
WHERE NOT EXISTS (
    SELECT 1 FROM titles
    WHERE title_key = touched.title_key AND number NOT IN gone AND number NOT IN (SELECT number FROM pinned)
) OR (SELECT min(source) = max(source) FROM titles WHERE title_key = touched.title_key AND number NOT IN gone);

INSERT OR IGNORE INTO gone SELECT number FROM settled CROSS JOIN titles USING (title_key);
"""


class Selection(NamedTuple):
    view: View = "unsure"
    query: str = ""
    status: str = ""  # any, if it is empty


class Found(NamedTuple):
    place: int  # in the view
    number: int  # in the index


class Page(NamedTuple):
    numbers: list[int]
    total: int  # of the selected rows
    total_is_exact: bool  # if not, there are more
    before: int | None  # gives the page before this one, if there is one
    after: int | None  # and the next


class _Query(NamedTuple):
    """The parts of one SELECT that finds rows in the order of a view."""

    tables: str
    place: str
    conditions: list[str]


class Browser:
    def __init__(self, titles: Titles, selection: Selection) -> None:
        self._titles = titles
        self._selection = selection
        self._parts = query_parts(selection.query)
        self._values: dict[str, Any] = {f"part{at}": part for at, part in enumerate(self._parts)}
        self._values["status"] = self._stored_status
        titles.database.create_function("searchable", 1, _searchable_pin)
        self._exact: list[int] = []
        if selection.view == "shared":
            titles.database.executescript(_LEAVE_GROUPS)
        elif selection.query and not selection.status:
            self._exact = self._with_id(selection.query.strip())
        self._queries = self._make_queries()

    def page(self, *, after: int = 0, before: int = 0) -> Page:
        is_queue = self._selection.view == "unsure" and not self._selection.query
        first = self._find(">", 0, ROWS_ON_A_PAGE + 1 if is_queue else MOST_COUNTED + 1)
        total = self._count_queue() if is_queue else len(first) + len(self._exact)
        is_exact = is_queue or len(first) <= MOST_COUNTED

        rows, has_more = self._rows_of_page(first, after, before)
        is_first_page = not rows or rows[0] == first[0]
        return Page(
            numbers=[*(self._exact if is_first_page else []), *(row.number for row in rows)],
            total=total if is_exact else MOST_COUNTED,
            total_is_exact=is_exact,
            before=None if is_first_page else rows[0].place,
            after=rows[-1].place if has_more else None,
        )

    def _rows_of_page(self, first: list[Found], after: int, before: int) -> tuple[list[Found], bool]:
        """Also whether more rows follow. Where too few are left for the page, it is the view's first or last one."""
        if len(first) > ROWS_ON_A_PAGE:
            if after and (rows := self._find(">", after, ROWS_ON_A_PAGE + 1)):
                return rows[:ROWS_ON_A_PAGE], len(rows) > ROWS_ON_A_PAGE
            if after or before:
                rows = self._find("<", before or END, ROWS_ON_A_PAGE)
                if len(rows) == ROWS_ON_A_PAGE:
                    return rows, bool(self._find(">", rows[-1].place, 1))
        return first[:ROWS_ON_A_PAGE], len(first) > ROWS_ON_A_PAGE

    def _find(self, side: Literal[">", "<"], place: int, limit: int) -> list[Found]:
        """The nearest rows on that side of the place, in the view's order."""
        order = "ASC" if side == ">" else "DESC"
        found: list[Found] = []
        for query in self._queries:
            conditions = " AND ".join([f"{query.place} {side} :place", *query.conditions])
            text = (
                f"SELECT {query.place}, number FROM {query.tables} WHERE {conditions} ORDER BY 1 {order} LIMIT :limit"
            )
            rows = self._titles.database.execute(text, self._values | {"place": place, "limit": limit})
            found += (Found(*row) for row in rows)
        found.sort()
        return found[:limit] if side == ">" else found[-limit:]

    def _count_queue(self) -> int:
        counts = self._titles.count_statuses()
        return counts[self._selection.status] if self._selection.status else counts.total() - counts["pinned"]

    def _with_id(self, key: str) -> list[int]:
        """They come first, since the id "471" is also a part of many others."""
        query = "SELECT number FROM titles WHERE key = ? AND number NOT IN hidden LIMIT ?"
        return [number for (number,) in self._titles.database.execute(query, [key, _MOST_WITH_ONE_ID])]

    def _make_queries(self) -> list[_Query]:
        view, query, status = self._selection
        if query and not self._parts:  # only signs
            return []
        queries = []
        if status != "pinned":
            queries.append(self._unpinned_rows())
        # A pinned title has left the queue, but is found when it is asked for.
        if status == "pinned" or (not status and (query or view == "shared")):
            queries.append(self._pinned_rows())
        return queries

    def _unpinned_rows(self) -> _Query:
        conditions = ["number NOT IN (SELECT number FROM pinned)", *self._wanted("titles.words")]
        if self._selection.status:
            conditions.append("status = :status")
        if self._selection.view == "shared":
            return _Query("shared AS titles", "place", conditions)
        if not self._parts:
            return _Query("titles", "number", conditions)
        marks = [status_mark(self._stored_status)] if self._selection.status else []
        self._values["match"] = match_expression([*self._parts, *marks])
        tables = "search CROSS JOIN titles ON number = search.rowid"
        return _Query(tables, "search.rowid", ["search MATCH :match", *conditions])

    def _pinned_rows(self) -> _Query:
        """The index does not have the words of pins, but they are few enough to be read."""
        conditions = self._wanted("words || searchable(pinned_title)")
        if self._selection.view == "shared":
            return _Query("pinned CROSS JOIN shared USING (number)", "place", conditions)
        return _Query("pinned CROSS JOIN titles USING (number)", "number", conditions)

    def _wanted(self, words: str) -> list[str]:
        """The conditions that hold for pinned rows and for others. `words` is the SQL for a row's words."""
        left_out = "gone" if self._selection.view == "shared" else "hidden"
        conditions = [f"number NOT IN {left_out}", *(f"number != {number}" for number in self._exact)]
        return conditions + [f"instr({words}, :part{at})" for at in range(len(self._parts))]

    @property
    def _stored_status(self) -> str:
        return "pinned" if self._selection.status == "unpinned" else self._selection.status


@lru_cache(maxsize=100_000)
def _searchable_pin(title: str) -> str:
    return searchable([title])
