"""The stages that take some products to checked drafts: pick, ask and check. Both `label` and `refresh` run them."""

from collections.abc import Iterator
from dataclasses import dataclass

from shelftalk.common.progress import tell
from shelftalk.data.rows import Row
from shelftalk.lifecycle.loading.references import best_reference, load_reference
from shelftalk.lifecycle.teaching.drafts import Drafted, read_draft, set_aside_row
from shelftalk.lifecycle.teaching.guides.base import Draft
from shelftalk.lifecycle.teaching.picking import pick_items
from shelftalk.lifecycle.teaching.products import Products, Request
from shelftalk.lifecycle.teaching.replies import ReplyStore
from shelftalk.lifecycle.teaching.settings import TeacherSettings
from shelftalk.lifecycle.teaching.tally import Tally
from shelftalk.storage.workspace import Workspace
from shelftalk.training.context import RunContext


@dataclass(frozen=True)
class Picked:
    requests: list[Request]
    already_labelled: int  # items


@dataclass(frozen=True)
class Checked:
    accepted: list[Drafted]
    set_aside: list[Drafted]  # those with faults, and those whose request failed

    def __str__(self) -> str:
        return f"Drafts: {len(self.accepted):,} accepted, {len(self.set_aside):,} set aside"


class Labelling:
    def __init__(self, products: Products, workspace: Workspace, settings: TeacherSettings) -> None:
        self._products = products
        self._task = products.task
        self._settings = settings
        self._store = ReplyStore(products.task, workspace, settings)
        self._settled: set[str] = set()  # the requests of the items that have a label or a pin
        self.tally = Tally()

    def pick(self, context: RunContext, count: int) -> Picked:
        """Stored replies count towards `count`, so a rerun asks only for the rest, whichever model picks today."""
        products = self._products
        stored = self._store.load()
        answered = set()
        known = []
        labelled = 0
        for request in products.requests():
            has_label = products.has_label(request.item)
            labelled += has_label
            if has_label or products.has_pin(request.item):
                self._settled.add(request.digest)
            # A draft that somebody has since replaced with a pin still counts, or each pin would cost a new request.
            if request.digest in stored and not has_label:
                answered.add(request.digest)
            if request.digest in self._settled or request.digest in answered:
                known.append(request.item)
        self.tally.reused = len(answered)
        if count <= len(answered):
            return Picked([], labelled)

        task = self._task
        workspace = context.workspace
        model = load_reference(task, best_reference(task, workspace), workspace, context.settings.own_lexicon(task))
        tell(f"Picking varied products that {model.name} is unsure of")
        context.run.tag("picked_by", model.name)
        candidates = self._candidates(self._settled | answered)
        items = pick_items(task, candidates, model, count - len(answered), context.settings.seed, known)
        return Picked([products.request_for(item) for item in items], labelled)

    def _candidates(self, taken: set[str]) -> Iterator[Row]:
        """Each input once."""
        for request in self._products.requests():
            if request.digest not in taken and self._products.guide.is_worth_asking(request.item):
                taken.add(request.digest)
                yield request.item

    def ask(self, context: RunContext, picked: Picked) -> None:
        """What has been paid for is stored and logged, however this ends."""
        from shelftalk.lifecycle.teaching.asking import Asker  # OpenAI's client is slow to import, and seldom needed

        context.run.tag("teacher", self._settings.model)
        try:
            if picked.requests:
                tell(f"Asking {self._settings.model} at {self._settings.url} about {len(picked.requests):,} products")
                Asker(self._settings, self._products.guide, self._store.add, self.tally).ask(picked.requests)
        finally:
            context.run.log_metrics(self.tally.metrics())

    def check(self, context: RunContext) -> Checked:
        """Every stored reply for these products, by today's checks and word lists."""
        lexicon = context.settings.lexicon(self._task)
        stored = self._store.load()
        checked = Checked([], [])
        for item, _, digest in self._products.requests():
            if digest in self._settled:
                continue
            if digest in stored:
                draft = read_draft(self._products.guide, stored[digest], item, lexicon)
                pile = checked.set_aside if draft.faults else checked.accepted
                pile.append(Drafted(item, draft))
            elif digest in self.tally.failures:
                checked.set_aside.append(Drafted(item, Draft("", [f"did not come: {self.tally.failures[digest]}"])))
        context.run.log_metrics({"accepted": len(checked.accepted), "set_aside": len(checked.set_aside)})
        context.run.log_rows("set_aside", [set_aside_row(self._task, each) for each in checked.set_aside])
        return checked
