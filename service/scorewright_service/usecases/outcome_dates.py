"""Checking the date on which an outcome was observed."""

from datetime import UTC, date, datetime, time, timedelta

from scorewright_service.store.decisions import id_from
from scorewright_service.store.outcomes import Observation
from scorewright_service.store.schema import now

IN_FUTURE = "`observed_on` is in the future"

_ZONES = timedelta(days=1)  # The sender's date may be a day ahead of UTC's, or a day behind.


def is_future(day: date, seen_from: datetime | None = None) -> bool:
    return day > (seen_from or now()).date() + _ZONES


def date_warning(observation: Observation) -> str | None:
    """Only a warning, because a loan can be older than its scoring here."""
    day_over = datetime.combine(observation.observed_on, time(), UTC) + timedelta(days=1) + _ZONES
    if observation.loan.decision_id >= id_from(day_over):
        return "`observed_on` is before the decision was made"
    return None
