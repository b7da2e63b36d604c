"""Opening a round: which versions it compares, and on which products."""

from collections.abc import Mapping, Sequence

from sqlalchemy.orm import Session

from shelftalk.common.errors import InputError
from shelftalk.common.progress import tell
from shelftalk.core.model import Model
from shelftalk.core.task import WritingTask
from shelftalk.data.rows import Row, Rows
from shelftalk.lifecycle.gate.history import Champions
from shelftalk.lifecycle.gate.rules import Outcome
from shelftalk.lifecycle.gate.tries import earlier_tries, failed_full_round
from shelftalk.lifecycle.loading.approval import Approval
from shelftalk.lifecycle.loading.references import find_version
from shelftalk.lifecycle.review.champion_periods import Action
from shelftalk.lifecycle.review.corrections import close_round
from shelftalk.lifecycle.review.draw import make_products, sample_products
from shelftalk.lifecycle.review.planting import plant_titles
from shelftalk.lifecycle.review.rounds import last_round, open_round, progress
from shelftalk.lifecycle.review.settings import RoundSize
from shelftalk.lifecycle.review.tables import Round
from shelftalk.registry.lookup import Version
from shelftalk.training.comparison import dataset_of, trained_on

_FEWEST_PRODUCTS = 20  # below this, resampling says little about the catalog


class BeingRatedError(InputError):
    pass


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
) -> tuple[Round, bool]:
    """The task's open round, and whether it is new. Products come from `rows`, or else from the challenger's data.

    Up to half of them come from `first`. A champion whose titles have changed gets the products of its last round
    again, so that its new titles are rated against those that passed.
    """
    task = champions.task
    with champions.workspace.lock("opening"):
        with champions.locked() as session:
            challenger = find_version(task, reference or "challenger", champions.registry)
            current = open_round(session, task.name)
            aliases = champions.registry.aliases()
            last = last_round(session, task.name)
        if current and not replace and _in_use(current, aliases):
            _check_same(current, challenger.number if reference else None, trial, rows is not None)
            return current, False

        model = champions.registry.load(challenger)
        approval = champions.approval(model) if challenger.number == aliases.get("champion") else Approval()
        with champions.locked() as session:
            versions = _line_up(champions, session, challenger, trial, changed=bool(approval.changed))
        if trial:
            _check_trial_allowed(champions, model)

        round_ = Round(task=task.name, trial=trial, raters=size.raters, aliases=aliases, notes=[])
        round_.versions = {role: version.number for role, version in versions.items()}
        earlier_outputs = {}
        if approval.round_id and approval.changed and rows is None and trial == approval.provisional:
            products, earlier_outputs["champion"] = champions.queries.round_outputs(approval.round_id)
            round_.versions["champion"] = challenger.number
            round_.notes.append(f"The champion {approval.change}. Here they are rated against those of that round.")
        else:
            # A new seed for every round, so that no model is tuned to one sample.
            products = _sample(champions, versions, size, f"{seed} {last.id if last else 0}", rows, first)
        shown = min(size.products, len(products))

        may_stay = not replace and rows is None
        if current and may_stay and _is_same(current, round_, shown) and champions.writes_as_in(model, current):
            return current, False
        rivals = {role: champions.registry.load(version) for role, version in versions.items() if role != "challenger"}
        round_.drawn = make_products(task, products, {"challenger": model, **rivals}, shown, earlier_outputs)
        if isinstance(task, WritingTask):
            for part in (round_.drawn[:shown], round_.drawn[shown:]):
                plant_titles(task, part, size.planted, model.lexicon.unit_reader)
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
        rows = [row for side in dataset_of(versions["challenger"]).sides().values() for row in side]
    seen = {name for version in versions.values() for name in trained_on(task, version)}
    products = sample_products(task, rows, seen, size.products + size.extension, seed, first)
    _check_enough(len(products), size)
    return products


def _store(champions: Champions, round_: Round, replace: bool) -> tuple[Round, bool]:
    task = champions.task
    with champions.locked() as session:
        if current := open_round(session, task.name):
            if not replace and _in_use(current, round_.aliases):  # somebody began while the models were writing
                return current, False
            lexicon = champions.registry.lexicon(champions.version(round_.versions["challenger"]))
            close_round(session, current, Outcome.OUTDATED, task, lexicon)
            tell(f"Closed round {current.id} without a verdict. It had {progress(current)}.")
        session.add(round_)
        session.flush()
        session.expire_all()
        return open_round(session, task.name) or round_, True


def _line_up(
    champions: Champions, session: Session, challenger: Version, trial: bool, *, changed: bool
) -> dict[str, Version]:
    """`changed` says that the challenger is the champion, and no longer writes what was rated."""
    period = champions.current_period(session)
    again = period is not None and period.version == challenger.number and not changed
    if period and period.action == Action.PROMOTED:
        if again:
            raise InputError(f"{challenger.name} is the champion already: train another, or name one with --model")
        if trial:
            raise InputError("the champion has passed a full round, so a trial cannot replace it: leave out --trial")
    if again and trial:
        raise InputError(f"{challenger.name} is the champion already: confirm it with a full round, without --trial")
    versions = {"challenger": challenger}
    for role, number in (("champion", period.version), ("best", period.best)) if period else ():
        version = champions.registry.get(number)
        if version and version not in versions.values():
            versions[role] = version
        elif number and not version:
            tell(f"The best earlier champion, version {number}, was deleted, so the round cannot compare with it")
    return versions


def _check_trial_allowed(champions: Champions, model: Model) -> None:
    if round_id := failed_full_round(earlier_tries(champions, model)):
        raise InputError(
            f"the titles of {model.name} did not pass round {round_id}, a full one, and a trial cannot lift that. "
            "Open a full round, without --trial, or use `promote --override`"
        )


def _in_use(round_: Round, aliases: Mapping[str, int]) -> bool:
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


def _check_same(round_: Round, version: int | None, trial: bool, own_rows: bool) -> None:
    if version not in (None, round_.versions["challenger"]) or (trial and not round_.trial) or own_rows:
        raise BeingRatedError(
            f"round {round_.id}, of version {round_.versions['challenger']}, is being rated: {progress(round_)}. "
            "Finish it, or pass --replace to close it without a verdict"
        )


def _check_enough(found: int, size: RoundSize) -> None:
    if found < min(size.products, _FEWEST_PRODUCTS):
        raise InputError(
            f"only {found} products are new to the models, and a round needs {min(size.products, _FEWEST_PRODUCTS)}: "
            "give a catalog with more as --data FILE (it needs no labels)"
        )
    if found < size.products:
        tell(f"Only {found} products are new to the models, so the round has those, not {size.products}")
