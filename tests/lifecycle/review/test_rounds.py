import math
import random
import sqlite3
from itertools import pairwise, permutations

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import NullPool, create_engine

from shelftalk.common.errors import InputError
from shelftalk.core.question import Answer
from shelftalk.data.split import family, group
from shelftalk.lifecycle.review.database import Reviews, migrate
from shelftalk.lifecycle.review.draw import sample_products
from shelftalk.lifecycle.review.ratings import rate, title_groups, waiting_for
from shelftalk.lifecycle.review.rounds import open_round, progress
from shelftalk.lifecycle.review.scores import agreement, product_scores
from shelftalk.lifecycle.review.tables import Base, Invitation, Pin
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.product.task import PRODUCT
from shelftalk.tasks.quality.task import QUALITY
from shelftalk.tasks.voice.task import VOICE
from tests.lifecycle.review.helpers import catalog_row, plant, store_round, teas

LISTINGS = [
    {"id": f"{product}{n}", "product_id": product, "title": f"{product} {words}", "attributes": ""}
    for product in ("sony", "nikon", "canon")
    for n, words in enumerate(("camera", "camera NEW", "body"))
]


def test_the_migrations_build_the_tables_that_the_code_uses(tmp_path):
    with Reviews(Workspace.at(tmp_path)).transaction() as session:
        assert compare_metadata(MigrationContext.configure(session.connection()), Base.metadata) == []


def test_in_a_database_of_format_2_links_are_raters_and_pins_have_no_rows(tmp_path):
    with create_engine(f"sqlite:///{tmp_path}/reviews.db", poolclass=NullPool).begin() as connection:
        migrate(connection, 2)
        connection.exec_driver_sql("INSERT INTO invitations VALUES ('ann', '0')")
        connection.exec_driver_sql("INSERT INTO pins (task, source_digest, key, title) VALUES ('voice', '0', 'p', 't')")
    with Reviews(Workspace.at(tmp_path)).reading() as session:
        assert session.get(Invitation, "ann").engineer is False
        pin = session.get(Pin, ("voice", "0"))
        assert (pin.title, pin.rows) == ("t", [])


def test_a_database_from_a_later_release_is_refused(tmp_path):
    Reviews(Workspace.at(tmp_path))
    with sqlite3.connect(tmp_path / "reviews.db") as connection:
        connection.execute("UPDATE alembic_version SET version_num = '99'")
    with pytest.raises(InputError, match="newer Shelftalk"):
        Reviews(Workspace.at(tmp_path))


def test_a_sample_is_seeded_and_leaves_out_variants_of_what_was_trained_on(sample):
    trained = {family(row["title"]) for row in sample[:1000]}
    variant = catalog_row("new", f"(4 pack) {sample[0]['title']}")
    drawn = sample_products(VOICE, [*sample, variant], trained, 5000, "0")
    assert 800 < len(drawn) <= 1000
    assert not {family(row["title"]) for [row] in drawn} & trained
    assert sample_products(VOICE, sample[::-1], trained, 50, "0") == sample_products(VOICE, sample, trained, 50, "0")
    assert sample_products(VOICE, sample, trained, 50, "1") != sample_products(VOICE, sample, trained, 50, "0")
    assert "voice_title" not in drawn[0][0]


def test_one_source_under_two_ids_is_drawn_once():
    assert len(sample_products(VOICE, [catalog_row(1, "Tea"), catalog_row(2, "Tea")], set(), 5, "0")) == 1


def test_a_shared_title_is_rated_once_and_counts_for_both(tmp_path):
    with teas(tmp_path, raters=2).transaction() as session:
        round_ = open_round(session, "voice")
        assert progress(round_)[:4] == (4, 6, 0, 12)
        for item in round_.items:
            rate(item, "ann", Answer(2 if "too" in item.title else 5))
            rate(item, "bo", Answer(4))
        assert progress(round_).complete
        assert product_scores(round_, "challenger") == [4.5] * 4
        assert product_scores(round_, "champion") == [4.5, 3, 4.5, 3]


def test_extra_ratings_of_one_title_do_not_stand_in_for_another(tmp_path):
    with teas(tmp_path, count=2, raters=1).transaction() as session:
        round_ = open_round(session, "voice")
        for rater in "abc":
            rate(round_.items[0], rater, Answer(5))
        assert (progress(round_).ratings, progress(round_).complete) == (1, False)


def test_the_order_of_showing_does_not_tell_the_model(tmp_path):
    with teas(tmp_path, count=400).transaction() as session:
        pairs = [item.title for item in waiting_for(open_round(session, "voice"), "ann") if len(item.product.items) > 1]
    assert 60 < sum("too" in title for title in pairs[::2]) < 140  # of 200; outside once in 10^8 runs


def test_a_rater_finishes_a_product_and_is_spared_those_that_have_their_ratings(tmp_path):
    with teas(tmp_path, raters=1).transaction() as session:
        round_ = open_round(session, "voice")
        first, second = round_.products[1].items
        rate(first, "ann", Answer(5))
        assert waiting_for(round_, "ann")[0] is second
        for item in round_.items:
            rate(item, "bo", Answer(5))
        assert (waiting_for(round_, "ann"), waiting_for(round_, "cy")) == ([second], [])


def test_a_planted_title_does_not_come_beside_the_real_one_or_at_one_end(tmp_path):
    reviews = teas(tmp_path, count=100)
    plant(reviews, [f"planted {n}" for n in range(50)])
    with reviews.transaction() as session:
        round_ = open_round(session, "voice")
        in_the_sheet = [item for group in title_groups(round_.products) for item in group]
        for items in (in_the_sheet, waiting_for(round_, "ann")):
            assert len(items) == 200
            assert sum(a.product is b.product and a.planted != b.planted for a, b in pairwise(items)) < 10
            assert 5 < sum(item.planted for item in items[:100]) < 45


def test_a_careless_raters_titles_are_offered_to_others(tmp_path):
    reviews = teas(tmp_path, raters=1)
    plant(reviews, ["tea 70", "tea 71"])
    with reviews.transaction() as session:
        round_ = open_round(session, "voice")
        for item in round_.items:
            rate(item, "ann", Answer(5))
        assert (len(waiting_for(round_, "bo")), waiting_for(round_, "ann")) == (8, [])
        rate(next(item for item in round_.items if item.planted), "ann", Answer(2))
        assert waiting_for(round_, "bo") == []


def test_a_product_title_is_shown_beside_its_listings(tmp_path):
    products = sample_products(PRODUCT, LISTINGS, {group(LISTINGS[3])}, 5, "0")
    with store_round(
        tmp_path, products, {"challenger": lambda row: row["title"].split()[0]}, PRODUCT
    ).transaction() as session:
        found = {item.title: sorted(item.product.source) for item in open_round(session, "product").items}
    assert found == {name: [f"{name} body", f"{name} camera", f"{name} camera NEW"] for name in ("sony", "canon")}


def test_judges_are_scored_against_the_raters_labels(tmp_path):
    products = [LISTINGS[:3], [LISTINGS[4], LISTINGS[3]]]  # "sony camera" and "nikon camera NEW" are rated
    judges = {"challenger": lambda row: "NEW" not in row["title"], "champion": lambda row: True}
    with store_round(tmp_path, products, judges, QUALITY).transaction() as session:
        round_ = open_round(session, "quality")
        assert [(item.title, item.product.source) for item in round_.items][1] == ("nikon camera NEW", ["nikon camera"])
        for item, labels in zip(round_.items, [(1, 1, 1, 0), (0, 0, 0, 0)], strict=True):
            for rater, label in zip("abcd", labels, strict=True):
                rate(item, rater, Answer(label))
        assert product_scores(round_, "challenger") == [0.75, 1]
        assert product_scores(round_, "champion") == [0.75, 0]


def test_agreement_is_that_of_krippendorffs_definition():
    def by_pairs(units):
        units = [unit for unit in units if len(unit) > 1]
        pooled = [score for unit in units for score in unit]
        within = sum((a - b) ** 2 / (len(unit) - 1) for unit in units for a, b in permutations(unit, 2))
        return 1 - within / (sum((a - b) ** 2 for a, b in permutations(pooled, 2)) / (len(pooled) - 1))

    rng = random.Random(0)
    for _ in range(20):
        units = [[rng.randint(1, 5) for _ in range(rng.randint(1, 4))] for _ in range(12)]
        assert agreement(units) == pytest.approx(by_pairs(units))
    assert agreement([[1, 1], [5, 5]]) == 1
    assert agreement([[1, 2], [1, 2]]) == pytest.approx(-0.5)
    assert math.isnan(agreement([[5], [4]]))
    assert math.isnan(agreement([[5, 5], [5, 5]]))
