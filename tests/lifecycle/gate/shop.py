"""A real registry with versions whose titles a test can tell apart. All ratings here are made up."""

import tempfile
from pathlib import Path

from shelftalk.common.settings import Settings
from shelftalk.core.limits import Limits
from shelftalk.core.model import Model
from shelftalk.core.question import Answer
from shelftalk.core.results import Candidate
from shelftalk.core.system import System
from shelftalk.data.dataset import Dataset
from shelftalk.data.snapshot import take_snapshot
from shelftalk.data.split import Split
from shelftalk.lifecycle.gate.guards import measure_guards
from shelftalk.lifecycle.gate.history import Champions
from shelftalk.lifecycle.gate.opening import open_review
from shelftalk.lifecycle.gate.promotion import PromotionRequest, decide
from shelftalk.lifecycle.gate.rules import RuleState
from shelftalk.lifecycle.review.ratings import rate
from shelftalk.lifecycle.review.rounds import open_round
from shelftalk.lifecycle.review.settings import RoundSize
from shelftalk.tasks.voice.task import VOICE
from shelftalk.text.lexicon import default_lexicon

NAMES = [f"{a}{b}x" for a in ("ba", "do", "fi", "gu", "ke", "lo") for b in "bcdfgjmnprstvwz"]
ROWS = [
    {"id": name, "title": f"Acme {name} Tea", "brand": "Acme", "voice_title": f"acme {name} tea", "category": "Tea"}
    for name in NAMES
]
# Versions of the `workspace` fixture. The first three differ in their last word.
INVENTS, TRAINED_ON_MORE, SAME_AS_FIRST = 4, 5, 6


def failed(verdict):
    return [rule.name for rule in verdict.rules if rule.state == RuleState.FAIL]


class Ending(Settings):
    ending: str = ""


class Echo(System):
    """Says the title, and then its own ending."""

    settings_type = Ending

    def __init__(self, settings):
        self.ending = settings.ending

    @classmethod
    def fit(cls, job, settings):
        return cls(settings)

    @classmethod
    def load(cls, folder, settings, lexicon):
        return cls(settings)

    def save(self, folder):
        pass

    def predict(self, rows):
        return [[Candidate(f"{row['title'].lower()} {self.ending}".strip(), 1.0)] for row in rows]


class Shop(Champions):
    size = RoundSize(products=20, raters=2, extension=20)

    def register(self, ending, train=ROWS[:30], val=ROWS[30:]):
        paths = [str(take_snapshot(rows, Split(), self.workspace.snapshots).path) for rows in (train, val)]
        settings = Ending(ending=ending)
        with tempfile.TemporaryDirectory() as scratch, self.tracker.start("echo") as run:
            Model(VOICE, "echo", Echo(settings), settings, default_lexicon()).save(Path(scratch, "model"))
            self.registry.register(run, Path(scratch, "model"), "echo", ending, Dataset(*paths))

    @property
    def champion(self):
        return self.registry.aliases().get("champion")

    def history(self):
        with self.locked() as session:
            return [(event.action, event.previous, event.version, event.by) for event in self.events(session)]

    def open(self, challenger=None, **options):
        if challenger:
            self.registry.set_challenger(challenger)
        return open_review(self, self.size, 0, **options)[0]

    def rate(self, score=lambda role, at: 5, raters=("ann", "bo"), correct=lambda product: "", planted=2):
        """`score` is given the role that wrote the title, and the product's place in the round."""
        with self.reviews.transaction() as session:
            for at, product in enumerate(open_round(session, "voice").products):
                for item in product.items:
                    role = next((role for role, title in product.outputs.items() if title == item.title), None)
                    for rater in raters:
                        rate(item, rater, Answer(planted if item.planted else score(role, at), (), correct(product)))

    def promote(self, override=None, reference=None, **limits):
        limits = Limits(**{"overall_margin": 1, "category_margin": 1} | limits)
        return decide(self, limits, measure_guards(self, limits), PromotionRequest("ann", override, reference))

    def crown(self, challenger, **options):
        self.open(challenger, **options)
        self.rate()
        assert self.promote().promoted
