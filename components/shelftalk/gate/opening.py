"""Opening a round: which versions it compares, and on which products."""

from collections.abc import Mapping, Sequence

from sqlalchemy.orm import Session

from shelftalk.catalog.sides import Dataset
from shelftalk.errors import InputError
from shelftalk.gate.history import Action, Champions
from shelftalk.gate.rules import Outcome
from shelftalk.progress import tell
from shelftalk.registry.lookup import Version
from shelftalk.registry.references import find_version
from shelftalk.review.corrections import close_round
from shelftalk.review.draw import make_products, sample_products
from shelftalk.review.rounds import last_round, open_round, progress
from shelftalk.review.settings import RoundSize
from shelftalk.review.tables import Round
from shelftalk.system import Row, Task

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

    Up to half of them come from `first`.
    """
    task = champions.task
    with champions.workspace.lock("opening"):
        with champions.locked() as session:
            challenger = find_version(task, reference or "challenger", champions.registry)
            current, aliases = open_round(session, task.name), champions.registry.aliases()
            if current and not replace and _in_use(current, aliases):
                _check_same(current, challenger.number if reference else None, trial, rows is not None)
                return current, False
            versions = _line_up(champions, session, challenger, trial)
            last = last_round(session, task.name)
        numbers = {role: version.number for role, version in versions.items()}
        seen = {name for version in versions.values() for name in trained_on(task, version)}
        pool = rows if rows is not None else [row for side in dataset_of(challenger).sides().values() for row in side]
        # A new seed for every round, so that no model is tuned to one sample.
        draw = f"{seed} {last.id if last else 0}"
        products = sample_products(task, pool, seen, size.products + size.extension, draw, first)
        _check_enough(len(products), size)
        shown = min(size.products, len(products))
        if current and not replace and rows is None and _is_same(current, numbers, aliases, trial, size, shown):
            return current, False
        models = {role: champions.registry.load(version) for role, version in versions.items()}
        drawn = make_products(task, products, models, shown)
        round_ = Round(task=task.name, trial=trial, raters=size.raters, versions=numbers, aliases=aliases, drawn=drawn)
        with champions.locked() as session:
            if current := open_round(session, task.name):
                if not replace and _in_use(current, aliases):  # somebody began while the models were writing
                    return current, False
                close_round(session, current, Outcome.OUTDATED, task, models["challenger"].lexicon)
                tell(f"Closed round {current.id} without a verdict. It had {progress(current)}.")
            session.add(round_)
            session.flush()
            session.expire_all()
            return open_round(session, task.name) or round_, True


def dataset_of(version: Version) -> Dataset:
    if version.dataset is None:
        raise InputError(f"{version.name} does not say what it was trained on: register it with `shelftalk train`")
    return version.dataset


def trained_on(task: Task, version: Version) -> set[str]:
    """The groups of the split."""
    return set() if version.system in task.untrained else dataset_of(version).groups_trained_on(task.label)


def _line_up(champions: Champions, session: Session, challenger: Version, trial: bool) -> dict[str, Version]:
    reign = champions.reign(session)
    if reign and reign.action == Action.PROMOTED:
        if reign.version == challenger.number:
            raise InputError(f"{challenger.name} is the champion already: train another, or name one with --model")
        if trial:
            raise InputError("the champion has passed a full round, so a trial cannot replace it: leave out --trial")
    if reign and trial and reign.version == challenger.number:
        raise InputError(f"{challenger.name} is the champion already: confirm it with a full round, without --trial")
    versions = {"challenger": challenger}
    for role, number in (("champion", reign.version), ("best", reign.best)) if reign else ():
        version = champions.registry.get(number)
        if version and version not in versions.values():
            versions[role] = version
        elif number and not version:
            tell(f"The best earlier champion, version {number}, was deleted, so the round cannot compare with it")
    return versions


def _in_use(round_: Round, aliases: Mapping[str, int]) -> bool:
    """People have begun it, and it can still promote."""
    return round_.begun and round_.aliases.get("champion") == aliases.get("champion")


def _is_same(
    round_: Round, numbers: Mapping[str, int], aliases: Mapping[str, int], trial: bool, size: RoundSize, shown: int
) -> bool:
    wanted = (numbers, aliases.get("champion"), trial, size.raters, shown)
    return wanted == (
        round_.versions,
        round_.aliases.get("champion"),
        round_.trial,
        round_.raters,
        len(round_.products),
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
