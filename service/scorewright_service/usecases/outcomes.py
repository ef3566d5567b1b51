"""Recording what became of loans. A correction keeps what it corrects."""

import time
from collections import Counter
from collections.abc import Sequence
from datetime import date
from typing import Literal, TypeAlias

import msgspec

from scorewright.errors import Fault, ScorewrightError
from scorewright_service.access import DECISION_READERS, SCORERS, Caller
from scorewright_service.errors import InvalidRequest
from scorewright_service.runtime.service import Service
from scorewright_service.store import decisions, outcomes
from scorewright_service.store.database import Database
from scorewright_service.store.outcomes import Loan, Observation, Outcome
from scorewright_service.store.schema import now
from scorewright_service.usecases import loans
from scorewright_service.usecases.decisions import decision_for
from scorewright_service.usecases.loans import Name, erased

Effect: TypeAlias = Literal["recorded", "corrected", "unchanged"]


class Recorded(msgspec.Struct, frozen=True):
    decision_id: str
    defaulted: bool
    observed_on: date
    effect: Effect
    notes: list[str]


class RowError(msgspec.Struct, frozen=True):
    """`row` is the number that an editor or a spreadsheet shows."""

    row: int
    message: str


class Upload(msgspec.Struct, frozen=True):
    """The four counts add up to `rows`. `errors` lists the first of the refused."""

    rows: int
    recorded: int
    corrected: int
    unchanged: int
    refused: int
    errors: list[RowError]
    notes: list[str]


def record_outcome(
    service: Service, caller: Caller, name: Name, defaulted: bool, observed_on: date
) -> Recorded:
    caller.require(SCORERS)
    if not (name.decision_id or name.reference):
        raise InvalidRequest([Fault("reference", "give a `decision_id` or a `reference`")])
    with service.database.reading() as connection:
        [loan] = loans.identify(connection, caller, [name])
    if isinstance(loan, ScorewrightError):
        raise loan
    observation = Observation(loan, defaulted, observed_on)
    [effect] = _store(service.database, caller, [observation])
    if effect is None:
        raise erased()
    doubt = loans.doubt_about(observation)
    return Recorded(loan.decision_id, defaulted, observed_on, effect, [doubt] if doubt else [])


def upload_outcomes(
    service: Service, caller: Caller, file: bytes, encoding: str | None = None
) -> Upload:
    """Record each sound row of a table. Sending the same file again changes nothing."""
    caller.require(SCORERS)
    read = service.workshop.run(
        "scorewright_service.workshop.outcomes:read_outcomes", caller, file, encoding
    )
    effects: Counter[Effect | None] = Counter()
    for packed in read["slices"]:
        started = time.monotonic()
        observations = msgspec.msgpack.decode(packed, type=list[Observation])
        effects.update(_store(service.database, caller, observations))
        time.sleep((time.monotonic() - started) / 2)  # scoring keeps its share of the writer
    notes = read["notes"]
    if effects[None]:
        notes.append(f"{effects[None]} of the decisions were erased during the upload")
    return Upload(
        rows=read["rows"],
        recorded=effects["recorded"],
        corrected=effects["corrected"],
        unchanged=effects["unchanged"] + read["repeated"],
        refused=read["refused"] + effects[None],
        errors=[RowError(*error) for error in read["errors"]],
        notes=notes,
    )


def outcome_history(service: Service, caller: Caller, decision_id: str) -> list[Outcome]:
    """The current outcome, then those that were corrected, newest first."""
    caller.require(DECISION_READERS)
    with service.database.reading() as connection:
        if decision_for(connection, caller, decision_id).erased_at:
            raise erased()
        current = outcomes.current(connection, [decision_id])
        return [*current.values(), *outcomes.earlier(connection, decision_id)]


def _store(
    database: Database, caller: Caller, observations: Sequence[Observation]
) -> list[Effect | None]:
    """Each is of a different decision. None stands for one that was erased meanwhile."""
    ids = [each.loan.decision_id for each in observations]
    effects: list[Effect | None] = []
    new: list[tuple[Loan, Outcome]] = []
    with database.writing() as connection:
        unerased = decisions.lock_unerased(connection, ids)
        known, moment = outcomes.current(connection, ids), now()
        for loan, defaulted, observed_on in observations:
            old = known.get(loan.decision_id)
            if loan.decision_id not in unerased:
                effects.append(None)
            elif old and (old.defaulted, old.observed_on) == (defaulted, observed_on):
                effects.append("unchanged")
            else:
                effects.append("corrected" if old else "recorded")
                new.append((loan, Outcome(defaulted, observed_on, caller.name, moment)))
        outcomes.retire(connection, known.keys() & {loan.decision_id for loan, _ in new})
        outcomes.add_all(connection, new)
    return effects
