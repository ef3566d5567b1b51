"""Recording what became of loans. The latest observation stands, and the others are kept."""

import time
from collections import Counter
from collections.abc import Sequence
from datetime import date
from typing import Literal, TypeAlias

import msgspec

from scorewright.errors import ErrorDetail, ScorewrightError
from scorewright_service.access import DECISION_READERS, SCORERS, Caller
from scorewright_service.errors import InvalidRequest
from scorewright_service.runtime.service import Service
from scorewright_service.store import decisions, outcomes
from scorewright_service.store.database import Database
from scorewright_service.store.outcomes import Loan, Observation, Outcome
from scorewright_service.store.schema import now
from scorewright_service.usecases.decision_lookup import (
    DecisionName,
    erased,
    identify,
    unerased_decision_for,
)
from scorewright_service.usecases.outcome_dates import IN_FUTURE, date_warning, is_future
from scorewright_service.usecases.outcome_files import Upload, read_outcomes
from scorewright_service.usecases.reads import record_read

Effect: TypeAlias = Literal["recorded", "corrected", "unchanged"]
_Stored: TypeAlias = Effect | Literal["superseded", "erased"]


class Recorded(msgspec.Struct, frozen=True):
    """The outcome that now stands, which is not the one sent if a later one is known."""

    decision_id: str
    defaulted: bool
    observed_on: date
    effect: Effect
    notes: list[str]


def record_outcome(
    service: Service, caller: Caller, name: DecisionName, defaulted: bool, observed_on: date
) -> Recorded:
    caller.require(SCORERS)
    if not (name.decision_id or name.reference):
        raise InvalidRequest([ErrorDetail("reference", "give a `decision_id` or a `reference`")])
    if is_future(observed_on):
        raise InvalidRequest([ErrorDetail("observed_on", IN_FUTURE)])
    [loan] = service.database.read(identify, caller, [name])
    if isinstance(loan, ScorewrightError):
        raise loan
    observation = Observation(loan, defaulted, observed_on)
    [(effect, stands)] = _store(service.database, caller, [observation], from_file=False)
    if effect == "erased":
        raise erased()
    if effect == "superseded":
        note = "an outcome with a later `observed_on` stands; this one is only kept in the history"
        return Recorded(loan.decision_id, stands.defaulted, stands.observed_on, "unchanged", [note])
    warning = date_warning(observation)
    return Recorded(loan.decision_id, defaulted, observed_on, effect, [warning] if warning else [])


def upload_outcomes(
    service: Service, caller: Caller, file: bytes, encoding: str | None = None
) -> Upload:
    """Record each valid row of a table. Sending a file again, however old, changes nothing."""
    caller.require(SCORERS)
    read, slices = service.tasks.run(read_outcomes, caller, file, encoding)
    effects: Counter[_Stored] = Counter()
    for packed in slices:
        started = time.monotonic()
        observations = msgspec.msgpack.decode(packed, type=list[Observation])
        stored = _store(service.database, caller, observations, from_file=True)
        effects.update(effect for effect, _ in stored)
        time.sleep((time.monotonic() - started) / 2)  # scoring keeps its share of the writer
    if effects["superseded"]:
        read.notes.append(
            f"{effects['superseded']:,} of the rows changed nothing, because a later observation "
            "or a correction stands"
        )
    if effects["erased"]:
        read.notes.append(f"{effects['erased']} of the decisions were erased during the upload")
    return msgspec.structs.replace(
        read,
        recorded=effects["recorded"],
        corrected=effects["corrected"],
        unchanged=read.unchanged + effects["unchanged"] + effects["superseded"],
        refused=read.refused + effects["erased"],
    )


def outcome_history(service: Service, caller: Caller, decision_id: str) -> list[Outcome]:
    """The current outcome, then those that it supersedes, the latest observed first."""
    caller.require(DECISION_READERS)
    with service.database.reading() as connection:
        unerased_decision_for(connection, caller, decision_id)
        current = outcomes.current(connection, [decision_id])
        earlier = outcomes.earlier(connection, [decision_id])[decision_id]
    record_read(service, caller, "outcomes", [decision_id])
    return [*current.values(), *earlier]


def _store(
    database: Database, caller: Caller, observations: Sequence[Observation], *, from_file: bool
) -> list[tuple[_Stored, Outcome]]:
    """Each one's effect, and the outcome that stands. A decision's latest must come first."""
    ids = [each.loan.decision_id for each in observations]
    stored: list[tuple[_Stored, Outcome]] = []
    new: list[tuple[Loan, Outcome]] = []
    late: list[tuple[str, Outcome]] = []
    with database.writing() as connection:
        unerased = decisions.lock_unerased(connection, ids)
        known, moment = outcomes.current(connection, ids), now()
        earlier, standing = outcomes.earlier(connection, known.keys()), dict(known)
        for loan, defaulted, observed_on in observations:
            id, sent = loan.decision_id, Outcome(defaulted, observed_on, caller.name, moment)
            effect: _Stored = "erased"
            if id in unerased:
                effect = _effect(sent, standing.get(id), earlier[id], from_file=from_file)
            if effect in ("recorded", "corrected"):
                standing[id] = sent
                new.append((loan, sent))
            elif effect == "superseded" and not _is_among(sent, earlier[id]):
                late.append((id, sent))
            stored.append((effect, standing.get(id, sent)))
        outcomes.retire(connection, known.keys() & {loan.decision_id for loan, _ in new})
        outcomes.add_all(connection, new)
        outcomes.add_earlier(connection, late)
    return stored


def _effect(
    sent: Outcome, standing: Outcome | None, earlier: list[Outcome], *, from_file: bool
) -> _Stored:
    if standing is None:
        return "recorded"
    if _is_among(sent, [standing]):
        return "unchanged"
    if from_file and _is_among(sent, earlier):
        return "superseded"  # an old file, even if its correction has the same date
    # Releases before 0.2.0 took future dates, which would hold off every true one.
    dated = (e for e in (standing, *earlier) if not is_future(e.observed_on, e.recorded_at))
    return "superseded" if any(e.observed_on > sent.observed_on for e in dated) else "corrected"


def _is_among(sent: Outcome, others: list[Outcome]) -> bool:
    return any((e.defaulted, e.observed_on) == (sent.defaulted, sent.observed_on) for e in others)
