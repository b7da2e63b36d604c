import csv
from pathlib import Path

import pytest

from shelftalk.lifecycle.review.rounds import open_round
from shelftalk.tasks.product.task import PRODUCT
from shelftalk_flows.cli import main
from tests.lifecycle.review.helpers import catalog_row, plant, store_round, stored, teas


@pytest.fixture(autouse=True)
def in_the_workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SHELFTALK_WORKSPACE", str(tmp_path))


def export(task="voice"):
    assert main(["review", "export", task, "-o", "sheet.csv"]) == 0
    with Path("sheet.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def send(rows, rater="ann", task="voice", above="", delimiter=",", flags=()):
    with Path("filled.csv").open("w", encoding="utf-8-sig", newline="") as file:
        file.write(above)
        writer = csv.DictWriter(file, list(rows[0]), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)
    return main(["review", "import", task, "filled.csv", "--rater", rater, *flags])


def scores(reviews):
    return {key: value[0] for key, value in stored(reviews).items()}


def test_the_sheet_is_blind_and_has_each_title_once(tmp_path):
    teas(tmp_path)
    rows = export()
    assert list(rows[0]) == ["item", "source", "title", "score", "correction"]
    assert sorted(row["title"] for row in rows) == ["tea 0", "tea 1", "tea 1 too", "tea 2", "tea 3", "tea 3 too"]
    assert all(row["item"].isalpha() and row["source"] == row["title"][:5].title() for row in rows)
    assert export() == rows


def test_a_trip_through_excel(tmp_path):
    reviews = teas(tmp_path)
    written = {"tea 0": "4,0", "tea 1": " 5 ", "tea 1 too": "2.00", "tea 2": "", "tea 3": "1", "tea 3 too": ""}
    rows = [{**row, "score": written[row["title"]], "item": row["item"].upper()} for row in export()[::-1]]
    rows = [{name.title(): cell for name, cell in row.items()} | {"Notes": "a; b"} for row in rows]
    assert send([*rows, dict.fromkeys(rows[0], "")], " Ann ", above="Ratings, March\r\n\r\n", delimiter=";") == 0
    assert scores(reviews) == {("tea 0", "ann"): 4, ("tea 1", "ann"): 5, ("tea 1 too", "ann"): 2, ("tea 3", "ann"): 1}


def test_accents_may_come_back_as_separate_marks(tmp_path):
    reviews = store_round(tmp_path, [[catalog_row(1, "Café")]], {"challenger": lambda row: "café"})
    assert send([row | {"title": "cafe\u0301", "score": "4"} for row in export()], "Ann") == 0
    assert scores(reviews) == {("café", "ann"): 4}


def test_formulas_stay_text_and_come_back_either_way(tmp_path):
    reviews = store_round(tmp_path, [[catalog_row(1, "=1+1 Café")]], {"challenger": lambda row: "=cmd café"})
    [row] = export()
    assert (row["source"], row["title"]) == ("'=1+1 Café", "'=cmd café")
    assert send([row | {"score": "3"}]) == 0
    assert send([row | {"score": "4", "title": "=cmd café", "correction": "a café"}], "bo") == 0
    assert stored(reviews) == {("=cmd café", "ann"): (3, "", []), ("=cmd café", "bo"): (4, "a café", [])}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"score": "6"}, "from 1 to 5, not '6'"),
        ({"score": "4,5"}, "not '4,5'"),
        ({"score": "nan"}, "not 'nan'"),
        ({"score": "40"}, "not '40'"),
        ({"score": "", "correction": "tea"}, "no score"),
        ({"correction": "x" * 1001}, "at most 1,000"),
        ({"item": "bcdf"}, "not in round 1"),
        ({"title": "coffee"}, "Sort whole rows"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_stored(tmp_path, capsys, change, cause):
    reviews = teas(tmp_path)
    rows = [row | {"score": "3"} for row in export()]
    assert send(rows) == 0
    rows = [row | {"score": "5"} for row in rows]
    rows[3] |= change
    rows.insert(1, dict.fromkeys(rows[0], ""))
    assert send(rows, above="Ratings\n\n") == 2
    assert cause in capsys.readouterr().err.partition("row 8: ")[2]  # under 2 lines, the header, 3 rows and a blank
    assert list(scores(reviews).values()) == [3] * 6


def test_one_item_with_two_scores_is_refused(tmp_path, capsys):
    teas(tmp_path)
    row = export()[0]
    assert send([row | {"score": "3"}, row | {"score": "3"}]) == 0
    assert send([row | {"score": "3"}, row | {"score": "4"}]) == 2
    assert "row 3: an earlier row" in capsys.readouterr().err


def test_an_import_adds_and_updates_and_removes_only_when_asked(tmp_path, capsys):
    reviews = teas(tmp_path)
    rows = export()
    assert send([row | {"score": "2"} for row in rows], "bo") == 0
    assert send([row | {"score": "3"} for row in rows[:5]]) == 0
    short = [rows[0] | {"score": "5"}, rows[1] | {"score": "3"}, rows[2], rows[5] | {"score": "1"}]
    assert send(short, "ANN") == 0
    assert "1 added, 1 changed, 1 unchanged, 0 removed\nKept their 3 other" in capsys.readouterr().out
    assert [scores(reviews)[row["title"], "ann"] for row in rows] == [5, 3, 3, 3, 3, 1]
    assert send(rows, flags=["--replace"]) == 2  # it has no scores
    assert send(short, flags=["--replace"]) == 0
    assert "0 added, 0 changed, 3 unchanged, 3 removed" in capsys.readouterr().out
    assert [scores(reviews).get((row["title"], "ann")) for row in rows] == [5, 3, None, None, None, 1]
    assert [scores(reviews)[row["title"], "bo"] for row in rows] == [2] * 6


def test_a_blank_cell_keeps_an_earlier_correction(tmp_path):
    reviews = teas(tmp_path, count=1)
    [row] = export()
    corrected = row | {"score": "3", "correction": "the tea 0"}
    for change, flags, kept in [({}, [], "the tea 0"), ({"correction": "tea 0"}, [], ""), ({}, ["--replace"], "")]:
        assert send([corrected]) == 0
        assert send([row | {"score": "4"} | change], flags=flags) == 0
        assert stored(reviews) == {("tea 0", "ann"): (4, kept, [])}


def filled(rows, scores):
    return [row | {"score": str(score)} for row, score in zip(rows, scores, strict=False)]


VARIED = [1, 2, 3, 4, 5] * 10


@pytest.mark.parametrize(
    ("first", "second", "is_copy"),
    [
        ([5] * 30, [5] * 30, True),
        ([5] * 29, [5] * 29, False),
        ([5] * 50, [4] + [5] * 49, False),  # honest raters of a good model
        (VARIED, [2, *VARIED[1:]], True),
        (VARIED, [2, 3, *VARIED[2:]], False),
        ([1] * 20 + [5] * 30, [1] * 19 + [2] + [5] * 30, True),
        ([1] * 19 + [5] * 31, [1] * 18 + [2] + [5] * 31, False),
    ],
)
def test_a_copy_is_known_by_its_answers(tmp_path, capsys, first, second, is_copy):
    reviews = teas(tmp_path, count=34)
    rows = export()
    assert send(filled(rows, first)) == 0
    assert send(filled(rows, second)[::-1], "bo", delimiter=";") == (2 if is_copy else 0)
    assert ("a copy of ann's ratings" in capsys.readouterr().err) == is_copy
    assert len(stored(reviews)) == len(first) + (0 if is_copy else len(second))


def test_a_copy_is_found_in_pieces_and_after_honest_work(tmp_path):
    teas(tmp_path, count=34)
    rows = filled(export(), VARIED)
    assert send(rows) == 0
    assert [send(piece, "bo") for piece in (rows[:20], rows[20:40])] == [0, 2]
    assert [send(piece, "cy") for piece in (filled(rows, [5] * 10), rows[10:])] == [0, 2]


def test_raters_who_agree_are_stored_on_the_engineers_word_and_the_round_notes_it(tmp_path, capsys):
    reviews = teas(tmp_path)
    rows = filled(export(), VARIED)
    assert [send(rows, rater) for rater in ("ann", "ann", "bo")] == [0, 0, 2]
    assert "--not-a-copy" in capsys.readouterr().err
    assert send(rows, "bo", flags=["--not-a-copy"]) == 0
    assert [send(sheet, "ann") for sheet in (filled(rows, [4]), rows)] == [0, 0]
    with reviews.transaction() as session:
        [note] = open_round(session, "voice").notes
    assert "ann and bo" in note


def test_the_import_tells_what_will_wait_and_who_is_not_counted_but_no_planted_title(tmp_path, capsys):
    plant(teas(tmp_path), ["tea 70", "tea 71"])
    corrections = {"tea 0": "the tea 0", "tea 2": "mint tea 2", "tea 70": "mint tea 70"}
    rows = [row | {"score": "2", "correction": corrections.get(row["title"], "")} for row in export()]
    capsys.readouterr()
    assert send(rows) == 0
    listed = [line for line in capsys.readouterr().out.splitlines() if line.startswith("  ")]
    assert listed == ["  2: mint tea 2 (it invents the word 'mint')"]
    assert send(filled(rows, [5] * 8), "bo") == 0
    said = capsys.readouterr().out
    assert "by bo are not counted" in said
    assert "tea 7" not in said


def test_a_sheet_of_the_extension_keeps_the_first_scores(tmp_path):
    reviews = teas(tmp_path, shown=2)
    first = export()
    assert send([row | {"score": "3"} for row in first]) == 0
    with reviews.transaction() as session:
        open_round(session, "voice").extended = True
    rows = export()
    assert rows[3:] == first
    assert send([row | {"score": "5"} for row in rows[:3]] + first) == 0
    assert sorted(scores(reviews).values()) == [3, 3, 3, 5, 5, 5]


def test_product_titles_are_good_or_bad_with_issues(tmp_path, capsys):
    products = [[{"id": name, "product_id": name, "title": name}] for name in ("a", "b")]
    reviews = store_round(tmp_path, products, {"challenger": lambda row: row["title"]}, PRODUCT)
    a, b = export("product")
    assert send([a | {"score": "Good", "issues": "brand"}, b | {"score": "0", "issues": "brnad"}], task="product") == 2
    error = capsys.readouterr().err
    assert "row 2: a good title has no issues" in error
    assert "row 3: unknown issue 'brnad'; the nearest is 'brand'" in error
    assert send([a | {"score": "Good"}, b | {"score": "bad", "issues": "Seller; brand"}], task="product") == 0
    assert stored(reviews, "product") == {("a", "ann"): (1, "", []), ("b", "ann"): (0, "", ["brand", "seller"])}
    assert send([a | {"score": "bad"}, b | {"score": "bad"}], task="product") == 0
    assert stored(reviews, "product")["b", "ann"] == (0, "", ["brand", "seller"])
    assert send([b | {"score": "good"}], task="product") == 0
    assert stored(reviews, "product")["b", "ann"] == (1, "", [])
