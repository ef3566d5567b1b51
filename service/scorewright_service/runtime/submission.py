"""Applications on their way to the log, and the decisions that scoring makes of them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from itertools import repeat
from typing import Any, NamedTuple

from scorewright import Result
from scorewright.document.paths import value_at
from scorewright.errors import ApplicationError, ErrorDetail
from scorewright.scoring.nesting import inputs_only
from scorewright.scoring.protected import split_protected
from scorewright_service.runtime.answers import answer_text, encode_sorted
from scorewright_service.runtime.live_models import ActiveModel
from scorewright_service.store import decisions
from scorewright_service.store.decisions import Decision, Echo
from scorewright_service.store.schema import now

ErrorDetails = tuple[ErrorDetail, ...]
Answer = str | ErrorDetails  # the result as JSON, or why there is none
_Decided = tuple[ActiveModel, Result | ApplicationError]

# Fields that a model ignores are logged too, and a batch could hold megabytes of them in one item.
MAX_LOGGED_BYTES = 2**20


class Item(NamedTuple):
    """An application and what comes with it. One that arrives with errors is not scored."""

    application: dict[str, Any]
    reference: str | None = None
    protected: dict[str, Any] | None = None
    as_of: date | None = None
    metadata: Any = None
    errors: ErrorDetails = ()
    inputs: dict[str, Any] | None = None  # What is scored, if it was meant for a replaced version.


class IdempotencyKey(NamedTuple):
    """Identifies the idempotency record that a submission writes, unless it is a retry."""

    key_hash: str
    slice: int
    body_hash: str


@dataclass(slots=True)
class Submission:
    """One request, or one slice of a batch."""

    active: ActiveModel
    caller: str
    items: Sequence[Item]
    idempotency_key: IdempotencyKey | None = None
    in_batch: bool = False
    outcomes: list[Decision | ErrorDetails] | None = None  # None until it is scored


def score_together(submissions: Iterable[Submission], at: datetime | None = None) -> None:
    """Score those that are not scored yet, with one call to each model, as of now or `at`."""
    by_model: defaultdict[ActiveModel, list[Submission]] = defaultdict(list)
    for submission in submissions:
        if submission.outcomes is None:
            by_model[submission.active].append(submission)
    for active, group in by_model.items():
        for each in group if active.replaced else ():
            each.items = [_after_rollback(active, item) for item in each.items]
        valid = [item for each in group for item in each.items if not item.errors]
        moment = at or now()
        results = _decided(active, valid, moment)
        scored = zip(decisions.new_ids(moment, len(valid)), results, strict=True)
        for submission in group:
            submission.outcomes = [
                item.errors or _outcome(submission, item, moment, *next(scored))
                for item in submission.items
            ]


def _after_rollback(active: ActiveModel, item: Item) -> Item:
    is_unread = not item.errors and item.inputs is None
    if not (is_unread and active.replaced and (found := active.replaced.accept(item.application))):
        return item
    application, protected = found
    inputs, protected = active.replaced.inputs_of(application), protected | (item.protected or {})
    return item._replace(application=application, protected=protected, inputs=inputs)


def _decided(active: ActiveModel, items: Sequence[Item], moment: datetime) -> Iterator[_Decided]:
    """Each item's result, with the version that gave it."""
    taken = _by_challenger(active, items, moment)
    own = [item for place, item in enumerate(items) if place not in taken] if taken else items
    results = zip(repeat(active), _score(active, own, moment))
    return (taken.get(at) or next(results) for at in range(len(items))) if taken else results


def _by_challenger(
    champion: ActiveModel, items: Sequence[Item], moment: datetime
) -> dict[int, _Decided]:
    """What either version refuses is the champion's to answer: no reference changes an error."""
    if (challenger := champion.challenger) is None:
        return {}
    places = [at for at, item in enumerate(items) if challenger.takes(item.reference)]
    refused = champion.model.read(*_sent(champion, [items[at] for at in places], moment)).errors
    places = [at for row, at in enumerate(places) if row not in refused]
    active = ActiveModel(champion.name, challenger.version, challenger.model, champion.suspended)
    document, own = active.model.document, [items[at] for at in places]
    if document.other_fields == "refuse":
        own = [each._replace(application=inputs_only(document, each.application)) for each in own]
    results = zip(places, _score(active, own, moment), strict=True)
    return {at: (active, result) for at, result in results if isinstance(result, Result)}


def _sent(
    active: ActiveModel, items: Sequence[Item], moment: datetime
) -> tuple[list[dict[str, Any]], list[date] | None]:
    days = [i.as_of or moment.date() for i in items] if active.model.document.dates else None
    if active.replaced:
        return [item.application if item.inputs is None else item.inputs for item in items], days
    return [item.application for item in items], days


def _score(
    active: ActiveModel, items: Sequence[Item], moment: datetime
) -> list[Result | ApplicationError]:
    if not items:
        return []
    applications, days = _sent(active, items, moment)
    return active.model.score_many(applications, suspended=active.suspended, as_of=days)


def _outcome(
    submission: Submission,
    item: Item,
    moment: datetime,
    decision_id: str,
    decided: _Decided,
) -> Decision | ErrorDetails:
    active, result = decided
    if isinstance(result, ApplicationError):
        return result.errors
    application, protected = split_protected(active.model.document, item.application)
    if active.version != submission.active.version:  # What the champion protects stays protected.
        document, sent = active.model.document, application
        application, more = split_protected(submission.active.model.document, sent)
        inputs = {
            n: value
            for n, steps in document.paths.items()
            if (value := value_at(sent, steps)) is not None
        }
        application, protected = document.application_of(inputs, application), more | protected
    protected |= item.protected or {}
    if len(logged := encode_sorted(application)) > MAX_LOGGED_BYTES:
        message = f"`application` may take at most {MAX_LOGGED_BYTES:,} bytes"
        return (ErrorDetail("application", message),)
    as_of = item.as_of or (moment.date() if active.model.document.dates else None)
    echo = Echo(as_of, item.metadata) if as_of or item.metadata is not None else None
    return Decision(
        decision_id,
        moment,
        active.name,
        active.version,
        submission.caller,
        active.suspended,
        result.decision,
        result.score,
        result.probability_of_default,
        result.match_index,
        submission.idempotency_key.key_hash if submission.idempotency_key else None,
        None,
        item.reference,
        encode_sorted(protected).decode() if protected else None,
        logged.decode(),
        answer_text(decision_id, active.name, active.version, result, echo),
        None if item.reference is None else decisions.bucket_of(item.reference),
    )
