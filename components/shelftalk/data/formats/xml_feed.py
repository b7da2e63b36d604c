"""Google Merchant feeds, as RSS or Atom."""

from pathlib import Path
from xml.etree.ElementTree import Element

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import ParseError, iterparse

from shelftalk.data.formats.cells import Cells, Numbered, ReadOptions, Record, of_records
from shelftalk.data.formats.limits import UnreadableError, check_nesting, open_text

_PRODUCTS = ("item", "entry")
_GOOGLE = "base.google.com"


def read(path: Path, options: ReadOptions) -> Cells:
    return of_records(lambda: _records(path, options.settings.encoding), "<item> or <entry>")


def _records(path: Path, encoding: str) -> Numbered:
    opened: list[Element] = []
    product = None  # the <item> or <entry> that is being read
    number = 0
    with open_text(path, encoding) as (file, meter):
        try:
            for event, element in iterparse(file, ("start", "end")):
                if event == "start":
                    opened.append(element)
                    check_nesting(len(opened), f"item {number + 1}")
                    if product is None and len(opened) > 1 and _name(element) in _PRODUCTS:
                        product = element
                    continue
                opened.pop()
                if product is not None and element is product:
                    meter.next_row()
                    number += 1
                    yield number, _fields(product)
                    product = None
                if product is None and opened:
                    opened[-1].remove(element)  # or the whole feed would stay in memory
        except DefusedXmlException:
            raise UnreadableError("it declares XML entities, which are never expanded: write their text out") from None
        except ParseError as error:
            raise UnreadableError(f"it is not valid XML: {error}") from None


def _fields(product: Element) -> Record:
    """Where two fields have one name, Google's wins (<g:title> over <title>), and else the first."""
    fields: Record = {}
    for field in sorted(product, key=lambda field: _GOOGLE not in field.tag):
        fields.setdefault(_name(field), _text(field))
    return fields


def _text(field: Element) -> str:
    """A structured title has its text in `content`, beside a note on who wrote it."""
    content = next((part for part in field if _name(part) == "content"), field)
    return "".join(content.itertext())


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2].lower()
