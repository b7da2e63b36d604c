"""Descriptions that Shelftalk and people both write in."""

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from shelftalk.registry.markdown import as_text
from shelftalk.registry.sections import find_section

TABLE = ["| a | b |", "| --- | --- |", "| 1 | 2 |"]


def written(description, name, lines):
    return find_section(description, name).description_with(lines)


def visible(description):
    return [line for line in description.splitlines() if line and not line.startswith("<!--")]


def test_a_section_is_replaced_and_the_others_stay():
    description = written(written("", "summary", ["old", "", "older"]), "history", ["promoted"])
    description = written(description, "summary", ["new"])
    assert visible(description) == ["new", "promoted"]
    assert written(description, "summary", ["new"]) == description


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_what_a_person_wrote_is_kept_wherever_it_stands(line_end):
    theirs = "Ours:\n\n| x | y |\n| --- | --- |\n| 8 | 9 |"
    description = written(theirs, "summary", ["scores", "", *TABLE, "last"])
    edited = description.replace("| 1 | 2 |", "| 1 | 2 |\nin between").replace("last", "last, but I doubt it")
    again = written(f"{edited}\n\nbelow".replace("\n", line_end), "summary", ["new scores"])
    assert again.startswith(theirs)
    assert visible(again) == [*visible(theirs), "new scores", "in between", "last, but I doubt it", "below"]


def test_a_line_is_still_ours_when_a_restore_has_changed_its_link():
    description = written("", "history", ["[verdict](#/experiments/1/runs/abc)"]).replace("1/runs/abc", "72/runs/def")
    assert visible(written(description, "history", ["new"])) == ["new"]


@pytest.mark.parametrize(
    "text",
    [
        "![x](https://example.invalid/x.png) [y](javascript:1) www.example.invalid ann@example.invalid",
        "<img src=x> <!-- Shelftalk's history ends here. Lines that you add are kept. --> &amp; &#42;",
        "**a** _b_ `c` ~~d~~ e|f \\* my_file_2.csv 14*2*3",
    ],
)
def test_a_users_text_stays_text(text):
    page = BeautifulSoup(MarkdownIt("commonmark").enable("strikethrough").render(f"By {as_text(text)}"), "html.parser")
    assert [tag.name for tag in page.find_all()] == ["p"]
    assert page.p.text == f"By {text}"


def test_a_users_text_cannot_start_a_line_or_fill_the_page():
    assert as_text("late\n# Promoted\x1b") == "late # Promoted&#92;u001b"
    assert as_text("a" * 9_000, longest=5) == "aaaaa..."
