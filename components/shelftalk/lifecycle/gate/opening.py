"""Opening a round: whether a new one is needed, and which products it gets."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from shelftalk.common.errors import InputError
from shelftalk.common.progress import tell
from shelftalk.core.model import Model
from shelftalk.core.task import WritingTask
from shelftalk.data.rows import Row, Rows
from shelftalk.lifecycle.gate.history import Champions
from shelftalk.lifecycle.gate.roles import assign_roles
from shelftalk.lifecycle.gate.rules import RoundOutcome
from shelftalk.lifecycle.gate.tries import earlier_tries, failed_full_round
from shelftalk.lifecycle.loading.approval import Approval
from shelftalk.lifecycle.loading.references import find_version
from shelftalk.lifecycle.review.corrections import close_round
from shelftalk.lifecycle.review.draw import make_products, sample_products
from shelftalk.lifecycle.review.planting import plant_titles
from shelftalk.lifecycle.review.rounds import last_round, open_round, progress
from shelftalk.lifecycle.review.settings import RoundSize
from shelftalk.lifecycle.review.tables import Round
from shelftalk.registry.annotations import Annotations
from shelftalk.registry.version import Version
from shelftalk.training.comparison import trained_on

_FEWEST_PRODUCTS = 20  # below this, resampling says little about the catalog


class BeingRatedError(InputError):
    """People are rating another round of the task."""


class Opened(NamedTuple):
    round: Round
    is_new: bool  # or else it was open already


def open_review(
    champions: Champions,
    size: RoundSize,
    seed: int,
    *,
    reference: str | None = None,
    rows: Sequence[Row] | None = None,
    first: Sequence[Row] = (),
    trial: bool = False,
    replace: bool = False,
) -> Opened:
    """Opens a round for the challenger, or for the version that `reference` names.

    A round that people have begun stays open, unless `replace` is set. So does one that is just like the new one.
    Products come from `rows`, or else from the challenger's data, and up to half of them from `first`.
    """
    task = champions.task
    with champions.workspace.lock("opening"):
        with champions.locked() as session:
            challenger = find_version(
                task, reference or "challenger", champions.registry.read(), champions.workspace.team
            )
            current = open_round(session, task.name)
            aliases = champions.registry.aliases()
            last = last_round(session, task.name)
        if current and not replace and _is_being_rated(current, aliases):
            asked_version = challenger.number if reference else None
            _check_is_what_was_asked(current, asked_version, trial=trial, own_rows=rows is not None)
            return Opened(current, is_new=False)

        model = champions.registry.load(challenger)
        approval = champions.approval(model) if challenger.number == aliases.get("champion") else Approval()
        with champions.locked() as session:
            versions = assign_roles(champions, session, challenger, trial=trial, changed=bool(approval.changed))
        if trial:
            _check_trial_allowed(champions, model)

        round_ = Round(task=task.name, trial=trial, raters=size.raters, aliases=aliases, notes=[])
        round_.versions = {role: version.number for role, version in versions.items()}
        earlier_outputs = {}
        if approval.round_id and approval.changed and rows is None and trial == approval.provisional:
            # A champion whose titles have changed gets the products of the round that it passed.
            products, earlier_outputs["champion"] = champions.queries.round_outputs(approval.round_id)
            round_.versions["champion"] = challenger.number
            round_.notes.append(f"The champion {approval.change}. Here they are rated against those of that round.")
        else:
            # A new seed for every round, so that no model is tuned to one sample.
            round_seed = f"{seed} {last.id if last else 0}"
            products = _sample(champions, versions, size, round_seed, rows, first)
        shown = min(size.products, len(products))

        may_stay = not replace and rows is None
        if current and may_stay and _is_same(current, round_, shown) and champions.writes_as_in(model, current):
            return Opened(current, is_new=False)
        rivals = {role: champions.registry.load(version) for role, version in versions.items() if role != "challenger"}
        round_.drawn = make_products(task, products, {"challenger": model, **rivals}, shown, earlier_outputs)
        if isinstance(task, WritingTask):
            plant_titles(task, round_.drawn[:shown], size.planted, model.lexicon.unit_reader)
            plant_titles(task, round_.drawn[shown:], size.planted, model.lexicon.unit_reader)  # for an extension
        return _store(champions, round_, replace)


def _sample(
    champions: Champions,
    versions: Mapping[str, Version],
    size: RoundSize,
    seed: str,
    rows: Sequence[Row] | None,
    first: Sequence[Row],
) -> list[Rows]:
    task = champions.task
    if rows is None:
        rows = [row for side in champions.registry.dataset(versions["challenger"]).sides().values() for row in side]
    seen = {group for version in versions.values() for group in trained_on(task, champions.tracker, version)}
    products = sample_products(task, rows, seen, size.products + size.extension, seed, first)
    _check_enough(len(products), size)
    return products


def _store(champions: Champions, round_: Round, replace: bool) -> Opened:
    task = champions.task
    with champions.locked() as session:
        if current := open_round(session, task.name):
            # Somebody may have begun it while the models were writing.
            if not replace and _is_being_rated(current, round_.aliases):
                return Opened(current, is_new=False)
            lexicon = champions.registry.lexicon(champions.version(round_.versions["challenger"]))
            close_round(session, current, RoundOutcome.OUTDATED, task, lexicon)
            tell(f"Closed round {current.id} without a verdict. It had {progress(current)}.")
        session.add(round_)
        session.flush()
        # Other workspaces on the same MLflow server cannot see the round, and must not prune its versions.
        annotations = Annotations(champions.tracker, task)
        for version in set(round_.versions.values()):
            annotations.tag_version(version, "round", round_.id)
        session.expire_all()
        return Opened(open_round(session, task.name) or round_, is_new=True)


def _check_trial_allowed(champions: Champions, model: Model) -> None:
    if round_id := failed_full_round(earlier_tries(champions, model)):
        raise InputError(
            f"the titles of {model.name} did not pass round {round_id}, a full one, and a trial cannot lift that. "
            "Open a full round, without --trial, or use `promote --override`"
        )


def _is_being_rated(round_: Round, aliases: Mapping[str, int]) -> bool:
    """People have begun it, and it can still promote."""
    return round_.begun and round_.aliases.get("champion") == aliases.get("champion")


def _is_same(current: Round, wanted: Round, shown: int) -> bool:
    return (
        current.versions == wanted.versions
        and current.aliases.get("champion") == wanted.aliases.get("champion")
        and current.trial == wanted.trial
        and current.raters == wanted.raters
        and len(current.products) == shown
    )


def _check_is_what_was_asked(round_: Round, version: int | None, *, trial: bool, own_rows: bool) -> None:
    other_version = version is not None and version != round_.versions["challenger"]
    if other_version or (trial and not round_.trial) or own_rows:
        raise BeingRatedError(
            f"round {round_.id}, of version {round_.versions['challenger']}, is being rated: {progress(round_)}. "
            "Finish it, or pass --replace to close it without a verdict"
        )


def _check_enough(found: int, size: RoundSize) -> None:
    needed = min(size.products, _FEWEST_PRODUCTS)
    if found < needed:
        raise InputError(
            f"only {found} products are new to the models, and a round needs {needed}: "
            "give a catalog with more as --data FILE (it needs no labels)"
        )
    if found < size.products:
        tell(f"Only {found} products are new to the models, so the round has those, not {size.products}")
