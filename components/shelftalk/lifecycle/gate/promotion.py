"""The gate's decision. One lock covers reading the ratings and moving the champion."""

from dataclasses import dataclass
from statistics import fmean

from sqlalchemy.orm import Session

from shelftalk.common.errors import InputError
from shelftalk.core.limits import Limits
from shelftalk.lifecycle.gate.findings import offence_rules
from shelftalk.lifecycle.gate.guards import Guards
from shelftalk.lifecycle.gate.history import Champions
from shelftalk.lifecycle.gate.rules import Outcome, Rule, State, conclude, confidence_after, rating_rules
from shelftalk.lifecycle.gate.tries import Try, failed_full_round
from shelftalk.lifecycle.gate.verdict import Verdict
from shelftalk.lifecycle.loading.references import find_version
from shelftalk.lifecycle.review.champion_periods import Action
from shelftalk.lifecycle.review.corrections import close_round
from shelftalk.lifecycle.review.rounds import last_round, progress
from shelftalk.lifecycle.review.scores import product_scores
from shelftalk.lifecycle.review.tables import Round
from shelftalk.registry.lookup import Version


@dataclass(frozen=True)
class Request:
    by: str
    override: str | None = None  # the reason
    reference: str | None = None  # the version that an override promotes

    def __post_init__(self) -> None:
        if not self.by.strip() or (self.override is not None and not self.override.strip()):
            raise InputError("the history needs words: --by and --override cannot be empty")
        if self.reference and not self.override:
            raise InputError("--model goes with --override: without one, the gate judges the version of the open round")


def decide(champions: Champions, limits: Limits, guards: Guards | None, request: Request) -> Verdict:
    with champions.locked() as session:
        aliases, last = champions.registry.aliases(), last_round(session, champions.task.name)
        if last and not request.override and _verdict_stands(champions, session, last, aliases):
            version = champions.version(last.versions["challenger"])
            return Verdict(champions.task, version, aliases, last, Outcome(last.outcome), repeated=True)
        version = _candidate(champions, last, aliases, request)
        own = last if last and last.versions["challenger"] == version.number else None
        round_ = own if own and not own.closed_at else None
        verdict = Verdict(champions.task, version, aliases, round_)
        if round_:
            verdict.rivals = {r: champions.version(n) for r, n in round_.versions.items() if r != "challenger"}
            verdict.outcome, verdict.rules = _judge(round_, limits, guards, aliases.get("champion"))
        else:
            verdict.rules = [Rule("Round complete", State.FAIL, "no round is open for this version", "one, complete")]
        if request.override and verdict.outcome != Outcome.PROMOTED:
            _check_override_changes_something(champions, session, version, own)
            verdict.outcome, verdict.override = Outcome.OVERRIDDEN, f"{request.by}: {request.override}"
            # With its round, whose titles it is checked against from now on.
            round_id = own.id if own else None
            champions.record(session, Action.OVERRIDDEN, version.number, request.by, request.override, round_id)
        _act(champions, session, verdict, request)
    return verdict


def _verdict_stands(champions: Champions, session: Session, last: Round, aliases: dict[str, int]) -> bool:
    """The round was judged, by `up` or by a command that was then killed, and nothing has happened since."""
    if not last.closed_at or not last.verdict:
        return False
    challenger_then = last.challenger_at_close or last.aliases.get("challenger")
    if aliases.get("challenger") not in (challenger_then, last.versions["challenger"]):
        return False
    for event in champions.events(session):
        later_override = event.action == Action.OVERRIDDEN and last.outcome != Outcome.OVERRIDDEN
        if event.at > last.closed_at and (event.round_id != last.id or later_override):
            return False
    return True


def _check_override_changes_something(
    champions: Champions, session: Session, version: Version, own: Round | None
) -> None:
    """For the champion itself, an override can only answer for a move by hand, or for titles that have changed."""
    period = champions.current_period(session)
    if period is None or period.version != version.number or period.action == Action.BY_HAND:
        return
    has_new_titles = own and own.versions.get("champion") == version.number and own.id != period.round_id
    if not has_new_titles:
        raise InputError(f"{version.name} is the champion already")


def _candidate(champions: Champions, last: Round | None, aliases: dict[str, int], request: Request) -> Version:
    """The version that people reviewed, even if a newer one has become the challenger since."""
    if request.reference:
        return find_version(champions.task, request.reference, champions.registry)
    if last:
        reviewed, challenger = last.versions["challenger"], aliases.get("challenger")
        newer = challenger not in (reviewed, last.aliases.get("challenger"))
        if request.override and newer and not last.closed_at and last.begun:
            raise InputError(f"version {reviewed} is in review and {challenger} is newer: name one with --model")
        # An override may follow a refusal, so for it the round need not be open.
        if (request.override and not newer) or (not request.override and not last.closed_at):
            return champions.version(reviewed)
    return find_version(champions.task, "challenger", champions.registry)


def _judge(round_: Round, limits: Limits, guards: Guards | None, champion: int | None) -> tuple[Outcome, list[Rule]]:
    def first_rule(state: State, figure: str) -> Rule:
        return Rule("Round complete", state, figure, f"{round_.raters} for each title, with today's champion")

    done = progress(round_)
    if round_.aliases.get("champion") != champion:
        return Outcome.OUTDATED, [first_rule(State.FAIL, "the champion has changed since it was opened")]
    if not done.complete:
        # No figures yet: they could sway the raters who are still at work.
        return Outcome.WAITING, [first_rule(State.FAIL, f"{done.ratings:,} of {done.needed:,} ratings")]
    if guards is None or guards.round_id != round_.id:
        return Outcome.WAITING, [first_rule(State.FAIL, "it was completed only after this check began")]
    if guards.changed_titles:
        figure = f"the installed code writes {guards.changed_titles:,} of the challenger's titles differently"
        return Outcome.OUTDATED, [first_rule(State.FAIL, figure)]
    scores = {role: product_scores(round_, role) for role in round_.versions}
    rules = [
        first_rule(State.PASS, f"all {done.needed:,} ratings"),
        *_try_rules(guards.tries, round_.trial, limits),
        *rating_rules(scores, limits, len(guards.tries)),
        *offence_rules(round_),
        *guards.rules,
    ]
    return conclude(rules, can_extend=len(round_.products) < len(round_.drawn)), rules


def _try_rules(tries: list[Try], trial: bool, limits: Limits) -> list[Rule]:
    if not tries:
        return []
    name = "Earlier rounds that it did not pass"
    rounds = ", ".join(f"round {each.round_id}" for each in tries)
    if trial and failed_full_round(tries):
        return [Rule(name, State.FAIL, rounds, "a full round after a full round")]
    figure = f"{rounds}, so the lower bounds are at {confidence_after(len(tries), limits):.2%} confidence"
    return [Rule(name, State.PASS, figure, metrics={"human_earlier_tries": len(tries)})]


def _act(champions: Champions, session: Session, verdict: Verdict, request: Request) -> None:
    round_, version, outcome = verdict.round, verdict.version, verdict.outcome
    if round_ is None or outcome == Outcome.WAITING:
        return
    verdict.read_ratings()
    if outcome == Outcome.EXTENDED:
        round_.extended = True
        return
    if outcome == Outcome.PROMOTED:
        action, best = (Action.PROVISIONAL, None) if round_.trial else (Action.PROMOTED, _best(round_))
        reason = f"passed a {'trial' if round_.trial else 'full'} round"
        reason += f", and did not need the override: {request.override}" if request.override else ""
        champions.record(session, action, version.number, request.by, reason, round_.id, best)
    elif outcome == Outcome.REFUSED and version.provisional and verdict.aliases.get("champion") == version.number:
        verdict.withdrawal = champions.step_back(session, request.by, "provisional, and failed a full round", round_.id)
    lexicon = champions.registry.lexicon(version)
    verdict.corrections = close_round(session, round_, outcome, champions.task, lexicon)
    round_.verdict = verdict.text()
    round_.metrics = verdict.metrics
    round_.challenger_at_close = verdict.aliases.get("challenger")


def _best(round_: Round) -> int:
    """By this round alone: the means of different rounds come from different raters. The challenger wins a tie."""
    roles = sorted(round_.versions, key=lambda role: role != "challenger")
    return round_.versions[max(roles, key=lambda role: fmean(product_scores(round_, role)))]
