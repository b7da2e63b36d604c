"""A file of a catalog or of listings, read as rows of text under Shelftalk's column names."""

from collections.abc import Iterator, Sequence

from shelftalk.catalog.formats.cells import column_key
from shelftalk.catalog.layouts import find_layout, known_names, names_for
from shelftalk.catalog.rows import CATALOG, Table
from shelftalk.catalog.settings import FileSettings
from shelftalk.catalog.tables import find_column, list_columns, read_table
from shelftalk.errors import InputError
from shelftalk.storage.s3 import Place, locate
from shelftalk.text.clean import one_line


class Source:
    """Each loop over it reads the file anew, a row at a time."""

    def __init__(
        self,
        path: str | Place,
        settings: FileSettings,
        required: Sequence[str] = ("title",),
        *,
        table: Table = CATALOG,
        strict: bool = True,
    ) -> None:
        """Unless `strict`, the file need not have the columns that the settings name."""
        self.path, self.table, self._settings = locate(path), table, settings
        setting, named = settings.mapping(table)
        self._cells = read_table(self.path, {*known_names(table), *named.values()}, settings)
        self._layout = find_layout(self._cells, table)
        self.columns: dict[str, str] = {}  # our name, to the file's
        taken = set(map(column_key, named.values()))
        for ours, usual in names_for(self._layout).items():
            names = [named[ours]] if ours in named else []
            if not (names and strict):
                names += [name for name in usual if name == ours or column_key(name) not in taken]
            if theirs := next(filter(None, (find_column(self._cells, name, self.path) for name in names)), None):
                self.columns[ours] = theirs
            elif ours in required or (strict and ours in named):
                raise InputError(
                    f"{path} has no column '{named.get(ours, ours)}'. Columns found: {list_columns(self._cells)}. "
                    f"Name yours with --set {setting}.{ours}=NAME"
                )

    def __iter__(self) -> Iterator[dict[str, str]]:
        return self._layout.rows(self._cells, self.columns, self._settings)

    def count(self) -> int:
        """It reads to the end, so a fault anywhere in the file is found before long work begins."""
        return sum(1 for _ in self)

    def mapping(self) -> str:
        """Where each of our columns comes from, for people."""
        used = self.columns | {ours: what for ours, what in self._layout.made.items() if ours not in self.columns}
        pairs = (ours if ours == theirs else f"{ours} <- {one_line(theirs)}" for ours, theirs in used.items())
        return f"{self._layout.name} columns: {', '.join(pairs)}".strip()
