"""The lists of condition, shipping and quantity terms."""

from pathlib import Path
from typing import Any

from pydantic import model_validator

from shelftalk.files import check_format
from shelftalk.listings.tokens import tokens
from shelftalk.settings import Settings, read_yaml
from shelftalk.text.clean import fold

FORMAT = 1
DEFAULT_TERMS = Path(__file__).with_name("terms.yaml")


class Terms(Settings):
    """Given as a file's name, and kept as its content, so that a model carries the lists that it was trained with."""

    condition: list[str] = []
    shipping: list[str] = []
    quantity: list[str] = []

    @model_validator(mode="before")
    @classmethod
    def _read_file(cls, given: Any) -> Any:
        if not isinstance(given, str | Path):
            return given
        lists = read_yaml(Path(given), as_text=True)
        check_format(lists.pop("format", FORMAT), FORMAT, given)
        return lists

    def phrases(self) -> set[tuple[str, ...]]:
        return {tuple(tokens(fold(term))) for term in (*self.condition, *self.shipping, *self.quantity)} - {()}
