"""How a version has behaved over a period, and its validation report."""

from datetime import datetime
from itertools import pairwise
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import Connection

from scorewright.analysis.backtest import Outcomes
from scorewright.analysis.monitoring import Monitoring, Reviews, monitor
from scorewright.analysis.statistics.champion_challenger import SideBySide, side_by_side
from scorewright.scoring.result import DECISIONS
from scorewright_service.access import MODEL_READERS, Caller
from scorewright_service.errors import Conflict
from scorewright_service.runtime.service import Service
from scorewright_service.store import (
    decision_search,
    existing,
    history,
    left_out,
    outcomes,
    reviews,
    shared_traffic,
)
from scorewright_service.store.decision_search import Filter, Ids, Partition
from scorewright_service.store.left_out import NeverGranted
from scorewright_service.tasks import reports


class Monitored(Monitoring, frozen=True):
    """The findings, which leave out the `erased` decisions and the outcomes `never_granted`.

    `versions` are all that decided in the period. `side_by_side` is of the latest time in it
    that this version was a champion or a challenger with a share.
    """

    model: str
    version: int
    since: datetime | None
    until: datetime | None
    erased: int
    never_granted: NeverGranted
    versions: list[int]
    side_by_side: SideBySide | None


class Report(NamedTuple):
    model: str
    version: int
    html: str


def monitor_version(
    service: Service,
    caller: Caller,
    name: str,
    version: int | None = None,
    since: datetime | None = None,
    until: datetime | None = None,
) -> Monitored:
    """By default the active version, over its whole life."""
    caller.require(MODEL_READERS)
    ids = Ids.between(since, until)
    with service.database.reading() as connection:
        version = _version(connection, name, version)
        own = [Partition(name, version, decision) for decision in DECISIONS]
        erased = sum(decision_search.count(connection, partition, ids)[1] for partition in own)
        in_use = {
            partition.version
            for _, partition in decision_search.in_use(connection, Filter(name), ids)
        }
        reviewed = reviews.counts(connection, name, version, ids)
        granted, never_granted = outcomes.by_score(connection, name, version, ids)
        both = _side_by_side(connection, name, version, ids)
    first, *others = (service.rollups.tally(partition, ids) for partition in own)
    findings = monitor(
        service.models.version(name, version).document,
        sum(others, first),
        reviews=Reviews(
            referrals_approved=reviewed.get(("refer", "approve"), 0),
            referrals_declined=reviewed.get(("refer", "decline"), 0),
            approvals_overridden=reviewed.get(("approve", "decline"), 0),
            declines_overridden=reviewed.get(("decline", "approve"), 0),
        ),
        outcomes=Outcomes.of(*zip(*granted, strict=True)) if granted else None,
    )
    return Monitored(
        **msgspec.structs.asdict(findings),
        model=name,
        version=version,
        since=since,
        until=until,
        erased=erased,
        never_granted=left_out.total(never_granted),
        versions=sorted(in_use),
        side_by_side=both,
    )


def _side_by_side(connection: Connection, name: str, version: int, ids: Ids) -> SideBySide | None:
    periods = []
    for start, stop in pairwise([*history.of_model(connection, name, "challenger_changed"), None]):
        if start and start.details.get("share"):
            pair = start.details["champion"], start.details["version"]
            whole = Ids.between(start.at, stop.at if stop else None)
            part = Ids(max(whole.start, ids.start), min(whole.stop, ids.stop))
            if version in pair and part.start < part.stop:
                periods.append((pair, part))
    if not periods:
        return None
    latest = periods[-1][0]
    parts = [part for pair, part in periods if pair == latest]
    return side_by_side(*(shared_traffic.count(connection, name, each, parts) for each in latest))


def report_on_log(
    service: Service,
    caller: Caller,
    name: str,
    version: int | None = None,
    since: datetime | None = None,
    until: datetime | None = None,
) -> Report:
    """The validation report, on the version's logged decisions and outcomes."""
    caller.require(MODEL_READERS)
    with service.database.reading() as connection:
        version = _version(connection, name, version)
    return Report(name, version, service.tasks.run(reports.on_log, name, version, since, until))


def report_on_file(
    service: Service,
    caller: Caller,
    name: str,
    version: int | None,
    file: bytes,
    target: str,
    *,
    encoding: str | None = None,
    **options: Any,
) -> Report:
    """What `scorewright report` writes with these options. The file is not kept."""
    caller.require(MODEL_READERS)
    with service.database.reading() as connection:
        version = _version(connection, name, version)
    arguments = name, version, file, encoding, target, options
    return Report(name, version, service.tasks.run(reports.on_file, *arguments))


def _version(connection: Connection, name: str, chosen: int | None) -> int:
    number = chosen or existing.model(connection, name).active_version
    if number is None:
        raise Conflict(f"model `{name}` has no active version; name a `version`")
    return existing.version(connection, name, number).version
