"""The gate's decision. One lock covers reading the ratings and moving the champion."""

from dataclasses import dataclass
from statistics import fmean

from sqlalchemy.orm import Session

from shelftalk.common.errors import InputError
from shelftalk.core.limits import Limits
from shelftalk.lifecycle.gate.assessment import assess_round
from shelftalk.lifecycle.gate.guards import Guards
from shelftalk.lifecycle.gate.history import Champions
from shelftalk.lifecycle.gate.rules import RoundOutcome
from shelftalk.lifecycle.gate.verdict import Verdict
from shelftalk.lifecycle.loading.references import find_version
from shelftalk.lifecycle.review.champion_periods import Action
from shelftalk.lifecycle.review.corrections import close_round
from shelftalk.lifecycle.review.rounds import last_round
from shelftalk.lifecycle.review.scores import product_scores
from shelftalk.lifecycle.review.tables import Round
from shelftalk.registry.version import Version


@dataclass(frozen=True)
class PromotionRequest:
    """Who asks for a promotion, and whether they override the gate."""

    by: str
    override: str | None = None  # the reason
    reference: str | None = None  # the version that an override promotes

    def __post_init__(self) -> None:
        if not self.by.strip() or (self.override is not None and not self.override.strip()):
            raise InputError("the history needs words: --by and --override cannot be empty")
        if self.reference and not self.override:
            raise InputError("--model goes with --override: without one, the gate judges the version of the open round")


def decide(champions: Champions, limits: Limits, guards: Guards | None, request: PromotionRequest) -> Verdict:
    task = champions.task
    with champions.locked() as session:
        aliases = champions.registry.aliases()
        last = last_round(session, task.name)
        if last and not request.override and _verdict_stands(champions, session, last, aliases):
            version = champions.version(last.versions["challenger"])
            return Verdict(
                task, champions.registry.name, version, aliases, last, RoundOutcome(last.outcome), repeated=True
            )

        version = _candidate(champions, last, aliases, request)
        its_round = last if last and last.versions["challenger"] == version.number else None
        its_open_round = its_round if its_round and not its_round.closed_at else None
        rivals = _rivals(champions, its_open_round) if its_open_round else {}
        outcome, rules = assess_round(its_open_round, limits, guards, aliases.get("champion"))
        verdict = Verdict(task, champions.registry.name, version, aliases, its_open_round, outcome, rules, rivals)
        if request.override and outcome != RoundOutcome.PROMOTED:
            _check_override_changes_something(champions, session, version, its_round)
            verdict.outcome = RoundOutcome.OVERRIDDEN
            verdict.override = f"{request.by}: {request.override}"
            # From now on, the version's titles are checked against those of this round.
            round_id = its_round.id if its_round else None
            champions.record(session, Action.OVERRIDDEN, version.number, request.by, request.override, round_id)
        _carry_out(champions, session, verdict, request)
    return verdict


def _verdict_stands(champions: Champions, session: Session, last: Round, aliases: dict[str, int]) -> bool:
    """The round was judged, by `up` or by a command that was then killed, and nothing has happened since."""
    if not last.closed_at or not last.verdict:
        return False
    challenger_then = last.challenger_at_close or last.aliases.get("challenger")
    if aliases.get("challenger") not in (challenger_then, last.versions["challenger"]):
        return False
    for event in champions.events(session):
        later_override = event.action == Action.OVERRIDDEN and last.outcome != RoundOutcome.OVERRIDDEN
        if event.at > last.closed_at and (event.round_id != last.id or later_override):
            return False
    return True


def _candidate(champions: Champions, last: Round | None, aliases: dict[str, int], request: PromotionRequest) -> Version:
    """The version to decide on: the one that people reviewed, even if a newer one has become the challenger since."""
    if request.reference:
        return find_version(champions.task, request.reference, champions.registry.read(), champions.workspace.team)
    if last:
        reviewed = last.versions["challenger"]
        challenger = aliases.get("challenger")
        is_open = not last.closed_at
        challenger_is_newer = challenger not in (reviewed, last.aliases.get("challenger"))
        if is_open and not request.override:
            return champions.version(reviewed)
        # An override may follow a refusal, so its round need not be open.
        if request.override and not challenger_is_newer:
            return champions.version(reviewed)
        if request.override and is_open and last.begun:
            raise InputError(f"version {reviewed} is in review and {challenger} is newer: name one with --model")
    return find_version(champions.task, "challenger", champions.registry.read(), champions.workspace.team)


def _rivals(champions: Champions, round_: Round) -> dict[str, Version]:
    return {role: champions.version(number) for role, number in round_.versions.items() if role != "challenger"}


def _check_override_changes_something(
    champions: Champions, session: Session, version: Version, its_round: Round | None
) -> None:
    """The champion itself needs an override only if it was set by hand in MLflow, or if its titles have changed."""
    period = champions.current_period(session)
    if period is None or period.version != version.number or period.action == Action.BY_HAND:
        return
    # A round has one version in both roles only when it rates that champion's new titles against its old ones.
    if its_round and its_round.versions.get("champion") == version.number and its_round.id != period.round_id:
        return
    raise InputError(f"{version.name} is the champion already")


def _carry_out(champions: Champions, session: Session, verdict: Verdict, request: PromotionRequest) -> None:
    """Extends the round, or else closes it and moves the champion as the verdict says."""
    round_ = verdict.round
    if round_ is None or verdict.outcome == RoundOutcome.WAITING:
        return
    verdict.read_ratings()
    if verdict.outcome == RoundOutcome.EXTENDED:
        round_.extended = True
        return
    if verdict.outcome == RoundOutcome.PROMOTED:
        _record_promotion(champions, session, round_, request)
    elif verdict.outcome == RoundOutcome.REFUSED and verdict.version.provisional and verdict.was_champion:
        verdict.withdrawal = champions.step_back(session, request.by, "provisional, and failed a full round", round_.id)
    lexicon = champions.registry.lexicon(verdict.version)
    verdict.corrections = close_round(session, round_, verdict.outcome, champions.task, lexicon)
    round_.verdict = verdict.text()
    round_.metrics = verdict.metrics
    round_.challenger_at_close = verdict.aliases.get("challenger")


def _record_promotion(champions: Champions, session: Session, round_: Round, request: PromotionRequest) -> None:
    version = round_.versions["challenger"]
    unused = f", and did not need the override: {request.override}" if request.override else ""
    if round_.trial:
        reason = f"passed a trial round{unused}"
        champions.record(session, Action.PROVISIONAL, version, request.by, reason, round_.id)
    else:
        reason = f"passed a full round{unused}"
        champions.record(session, Action.PROMOTED, version, request.by, reason, round_.id, _best_version(round_))


def _best_version(round_: Round) -> int:
    """By this round alone: the means of different rounds come from different raters. The challenger wins a tie."""
    challenger_first = sorted(round_.versions, key=lambda role: role != "challenger")
    best_role = max(challenger_first, key=lambda role: fmean(product_scores(round_, role)))
    return round_.versions[best_role]
