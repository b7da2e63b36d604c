"""A champion that is not what people passed says so. All ratings here are made up."""

import pytest

import shelftalk
from shelftalk.common.errors import InputError
from shelftalk.core.model import ChangedOutputsWarning
from shelftalk.lifecycle.gate.rereview import review_changed_champion
from shelftalk.lifecycle.gate.status import describe
from shelftalk.lifecycle.review.rounds import open_round
from shelftalk.serving.api.models import Models
from shelftalk.tasks.voice.task import VOICE
from tests.lifecycle.gate.shop import ROWS, Echo, failed

pytestmark = pytest.mark.filterwarnings("ignore::shelftalk.core.model.ChangedOutputsWarning")


def names(shop, reference="champion"):
    """As Python and the HTTP API give it."""
    models = Models(shop.workspace, reference, {})
    models.load()
    [row] = shelftalk.load("voice", reference, workspace=shop.workspace.root).predict([{"title": "Tea"}])
    return {row["model"], models.current["voice"].name}


def change_the_code(monkeypatch):
    """For a sixth of the products, and for none of the four titles that a version stores."""
    echo = Echo.predict

    def predict(self, rows):
        return echo(self, [row | {"title": row["title"] + " on" * row["title"].startswith("Acme ke")} for row in rows])

    monkeypatch.setattr(Echo, "predict", predict)


def refresh(shop):
    rows = [row | {"container": "", "size": ""} for row in ROWS]
    return "\n".join(review_changed_champion(shop, shop.size, 0, lambda: rows))


def test_a_champion_is_marked_by_whatever_name_it_is_asked_for(shop):
    shop.crown(1, trial=True)
    assert names(shop) == names(shop, "1") == names(shop, "challenger") == {"echo:1 (provisional)"}
    assert names(shop, "2") == {"echo:2"}


def test_an_alias_moved_by_hand_is_marked_until_somebody_answers_for_it(shop):
    shop.crown(1)
    shop.tracker.client.set_registered_model_alias("voice-title", "champion", "3")
    assert names(shop) == {"echo:3 (set outside the gate)"}
    assert describe(VOICE, shop.workspace)["marks"] == ["set outside the gate"]  # which enters it in the history
    assert names(shop, "3") == {"echo:3 (set outside the gate)"}
    shop.promote("it was me", reference="3")
    assert names(shop) == {"echo:3"}


def test_changed_titles_are_marked_and_rated_against_those_that_passed(shop, monkeypatch):
    changed = sum(product.key.startswith("ke") for product in shop.open(1).drawn)
    shop.rate()
    shop.promote()
    assert (names(shop), refresh(shop)) == ({"echo:1"}, "")
    with pytest.raises(InputError, match="champion already"):
        shop.open(reference="champion")

    change_the_code(monkeypatch)
    with pytest.warns(ChangedOutputsWarning, match=f"for {changed} of the 40 products of round 1"):
        assert names(shop) == {"echo:1 (changed since review)"}
    assert f"{changed} of the 40" in describe(VOICE, shop.workspace)["warning"]
    assert "Round 2 is open" in refresh(shop)
    assert "Round 2 is open" in refresh(shop)
    with shop.reviews.transaction() as session:
        outputs = [product.outputs for product in open_round(session, "voice").drawn]
    assert sum(each["challenger"] == each["champion"] + " on" for each in outputs) == changed

    shop.rate()
    assert shop.promote().promoted
    assert (names(shop), refresh(shop)) == ({"echo:1"}, "")


def test_changed_titles_that_were_refused_stay_marked_and_get_no_further_round(shop, monkeypatch):
    shop.crown(1)
    change_the_code(monkeypatch)
    refresh(shop)
    # A title that both roles share is given as the challenger's.
    shop.rate(lambda role, at: 5 if role == "champion" else 2)
    verdict = shop.promote()
    assert "Mean score" in failed(verdict)
    assert "It is still the champion" in verdict.text()
    assert "Round 2 refused the new ones" in refresh(shop)
    assert names(shop) == {"echo:1 (changed since review)"}
    shop.promote("they will do")
    assert names(shop) == {"echo:1"}


def test_a_changed_champion_waits_for_a_challengers_round(shop, monkeypatch):
    shop.crown(1, trial=True)
    shop.open(2)
    change_the_code(monkeypatch)
    assert "when round 2 ends" in refresh(shop)
    assert names(shop) == {"echo:1 (provisional) (changed since review)"}


def test_a_pin_is_no_change(shop):
    key = shop.open(1).products[0].key
    shop.rate(correct=lambda product: f"acme tea with {key}" * (product.key == key))
    assert f"{key}, pinned" in shop.promote().text()
    models = Models(shop.workspace, "champion", {})
    models.load()
    models.look()
    assert names(shop) == {models.current["voice"].name} == {"echo:1"}
