"""Running monitoring in the background, and raising each of its alarms once, as an event."""

import time
from contextlib import suppress
from datetime import datetime, timedelta

from scorewright_service.event_types import EventType
from scorewright_service.runtime.periodic import Periodic
from scorewright_service.runtime.service import Service
from scorewright_service.store import alarms, decision_search, events, models
from scorewright_service.store.alarms import AlarmKey
from scorewright_service.store.decision_search import Filter, Ids
from scorewright_service.store.schema import now
from scorewright_service.store.versions import Altered
from scorewright_service.usecases.monitoring import figures

# A version's whole life would hide new drift, and these days alone hold too few outcomes.
_RECENT = timedelta(days=30)

# An alarm is over once it has been absent this long, so one at its threshold is not raised often.
_OVER_AFTER = timedelta(days=1)
_NOTED_EVERY = timedelta(hours=1)

INTERVAL = 10.0
# A check takes longer as the log grows. Pauses keep it to a fiftieth of the time, up to an hour.
_PAUSE_RATIO = 50
_LONGEST_PAUSE_SECONDS = 3600.0
_STOP_SECONDS = 2.0


class AlarmWatch(Periodic):
    def __init__(self, service: Service) -> None:
        super().__init__("raise alarms", self._check_when_due, INTERVAL, _STOP_SECONDS)
        self._service = service
        self._due = time.monotonic()
        self._is_warm = False

    def _check_when_due(self) -> None:
        started, rollups = time.monotonic(), self._service.rollups
        # A check needs the roll-ups, which give way to scoring. So does it, but not for ever.
        if started < self._due + (0 if rollups.is_current else _LONGEST_PAUSE_SECONDS):
            return
        rollups.catch_up()
        raise_alarms(self._service)
        spent = time.monotonic() - started if self._is_warm else 0  # the first also loads code
        self._due = started + min(_PAUSE_RATIO * spent, _LONGEST_PAUSE_SECONDS)
        self._is_warm = True


def raise_alarms(service: Service) -> None:
    """For each active version and challenger. Any number of workers may do this at once."""
    for state in service.database.read(models.every):
        for version in filter(None, (state.active_version, state.challenger_version)):
            with suppress(Altered):  # one such version must not silence the others
                _raise_new(service, state.name, version, _sounding(service, state.name, version))


def _sounding(service: Service, name: str, version: int) -> dict[AlarmKey, datetime | None]:
    """Each alarm, and the `since` with which monitoring shows it."""

    def has_decided(ids: Ids) -> bool:
        return bool(service.database.read(decision_search.in_use, Filter(name, version), ids))

    recent = now() - _RECENT
    periods: list[datetime | None] = [None] if has_decided(Ids()) else []
    if has_decided(Filter(until=recent).ids):
        periods.insert(0, recent)
    return {
        AlarmKey(alarm.code, alarm.subject or ""): since
        for since in periods
        for alarm in figures(service, Filter(name, version, since=since)).alarms
    }


def _raise_new(
    service: Service, name: str, version: int, sounding: dict[AlarmKey, datetime | None]
) -> None:
    moment = now()

    def updated(known: dict[AlarmKey, datetime]) -> dict[AlarmKey, datetime]:
        kept = {key: seen for key, seen in known.items() if moment - seen < _OVER_AFTER}
        due = [key for key in sounding if key not in known or moment - known[key] > _NOTED_EVERY]
        return kept | dict.fromkeys(due, moment)

    known = service.database.read(alarms.last_seen, name, version)
    if updated(known) == known:
        return
    with service.database.writing() as connection:
        events.take_turn(connection)
        known = alarms.last_seen(connection, name, version)  # another worker may have been quicker
        alarms.replace(connection, name, version, updated(known))
        for key, since in sounding.items():
            if key not in known:
                events.record(
                    connection,
                    EventType.ALARM_RAISED,
                    model=name,
                    version=version,
                    code=key.code,
                    subject=key.subject or None,
                    since=since and f"{since:%FT%T.%fZ}",
                )
