"""A feed's lines as tab-separated text or as RSS 2.0, by Google's product data specification."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, TextIO
from xml.etree import ElementTree

from shelftalk.data.write import is_formula

SUFFIXES = (".tsv", ".xml")
_BY_A_MODEL = "trained_algorithmic_media"
# RSS asks for these three. Google reads none of them, and we do not know the shop's address.
_XML_START = """\
<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:g="http://base.google.com/ns/1.0">
<channel>
<title>Product titles</title>
<link>https://merchants.google.com/</link>
<description>A supplemental feed of product titles</description>
"""
_XML_END = "</channel>\n</rss>\n"


class FeedLine(NamedTuple):
    """Its texts have only printable characters."""

    id: str
    title: str
    by_a_model: bool  # a trained model wrote the title


def write_feed_draft(draft: Path, suffix: str, lines: Iterable[FeedLine], *, may_be_structured: bool) -> None:
    with draft.open("w", encoding="utf-8", newline="") as file:
        if suffix.lower() == ".xml":
            _write_xml(file, lines)
        else:
            _write_tsv(file, lines, may_be_structured)


def _write_tsv(file: TextIO, lines: Iterable[FeedLine], may_be_structured: bool) -> None:
    """The csv module cannot write this: Google wants quotes around a sub-attribute, in a cell that has none itself."""
    columns = ["id", "title", "structured_title"] if may_be_structured else ["id", "title"]
    file.write("\t".join(columns) + "\n")
    for line in lines:
        cells = {"id": _as_cell(line.id)}
        if line.by_a_model:
            cells["structured_title"] = f"{_BY_A_MODEL}:{_quoted(line.title)}"
        else:
            # A space keeps a spreadsheet from running it. Google drops the space, and would show an apostrophe.
            cells["title"] = _as_cell(f" {line.title}" if is_formula(line.title) else line.title)
        file.write("\t".join(cells.get(column, "") for column in columns) + "\n")


def _as_cell(text: str) -> str:
    return _quoted(text) if '"' in text else text


def _quoted(text: str) -> str:
    """Inside the quotes, colons and commas are text."""
    doubled = text.replace('"', '""')
    return f'"{doubled}"'


def _write_xml(file: TextIO, lines: Iterable[FeedLine]) -> None:
    file.write(_XML_START)
    for line in lines:
        item = ElementTree.Element("item")
        ElementTree.SubElement(item, "g:id").text = line.id
        if line.by_a_model:
            structured = ElementTree.SubElement(item, "g:structured_title")
            ElementTree.SubElement(structured, "g:digital_source_type").text = _BY_A_MODEL
            ElementTree.SubElement(structured, "g:content").text = line.title
        else:
            ElementTree.SubElement(item, "g:title").text = line.title
        file.write(ElementTree.tostring(item, encoding="unicode") + "\n")
    file.write(_XML_END)
