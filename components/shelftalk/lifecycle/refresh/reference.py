"""What is remembered of the published exports, to compare the next one with."""

from dataclasses import dataclass, field
from datetime import date, timedelta

RECENT_DAYS = 30


@dataclass(frozen=True)
class ExportHistory:
    # For each recent day, the most products that an export had. The other fields are of the last export.
    sizes: dict[str, int] = field(default_factory=dict)
    file: str = ""  # a digest
    reader: str = ""  # a digest of the code that read it
    last_row: str = ""  # a digest
    half_row: str = ""  # why that row was rejected as incomplete
    ends_with_newline: bool | None = None

    def sizes_with(self, products: int, today: date) -> dict[str, int]:
        """The sizes once today's export is published.

        Old sizes are dropped only here. So an export that is held back as too small does not pass by waiting.
        """
        oldest = (today - timedelta(days=RECENT_DAYS)).isoformat()
        sizes = {day: size for day, size in self.sizes.items() if day >= oldest}
        sizes[today.isoformat()] = max(products, sizes.get(today.isoformat(), 0))
        return sizes
