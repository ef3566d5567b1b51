"""How a version has behaved over a period, and its validation report."""

from datetime import datetime
from typing import Any, NamedTuple

from msgspec.structs import asdict, replace
from sqlalchemy import Connection

from scorewright.analysis.backtest import Outcomes
from scorewright.analysis.monitoring import Monitoring, Reviews, count_volumes, monitor
from scorewright.analysis.statistics.champion_challenger import SideBySide, side_by_side
from scorewright.errors import DataError
from scorewright.scoring.result import DECISIONS
from scorewright_service.access import AUDITORS, MODEL_READERS, Caller
from scorewright_service.errors import Conflict
from scorewright_service.fields import VersionPeriod
from scorewright_service.runtime.service import Service
from scorewright_service.store import (
    decision_search,
    existing,
    left_out,
    outcomes,
    reviews,
    shared_traffic,
)
from scorewright_service.store.decision_groups import GROUP_SIZE, whole_groups
from scorewright_service.store.decision_search import Filter, Partition
from scorewright_service.store.left_out import NeverGranted
from scorewright_service.tasks import reports
from scorewright_service.usecases.reads import record_read


class Monitored(Monitoring, frozen=True):
    """The findings, which leave out the `erased` decisions and the outcomes `never_granted`.

    `versions` are all that decided in the period. `side_by_side` is of the latest time in it
    that this version was a champion or a challenger with a share.

    A caller who is no auditor gets figures of whole groups of 20 decisions. The rest are
    `withheld`, and count only in `volumes`.
    """

    model: str
    version: int
    since: datetime | None
    until: datetime | None
    erased: int
    never_granted: NeverGranted
    versions: list[int]
    side_by_side: SideBySide | None
    withheld: int


class Report(NamedTuple):
    model: str
    version: int
    html: str


def monitor_version(
    service: Service, caller: Caller, name: str, period: VersionPeriod
) -> Monitored:
    """By default the active version, over its whole life."""
    caller.require(MODEL_READERS)
    return figures(
        service, _wanted(service, caller, name, period), in_groups=not caller.may(AUDITORS)
    )


def figures(service: Service, wanted: Filter, *, in_groups: bool = False) -> Monitored:
    name, version, ids = wanted.model or "", wanted.version or 0, wanted.ids
    with service.database.reading() as connection:
        own = [Partition(name, version, decision) for decision in DECISIONS]
        shown = whole_groups(connection, name, version, ids) if in_groups else ids
        counts = [decision_search.count(connection, partition, ids) for partition in own]
        in_use = {
            partition.version
            for _, partition in decision_search.in_use(connection, Filter(name), ids)
        }
        reviewed = reviews.counts(connection, name, version, ids)
        granted, never_granted = outcomes.by_score(connection, name, version, shown)
        both = _side_by_side(connection, wanted, in_groups)
    first, *others = (service.rollups.tally(partition, shown) for partition in own)
    tally = sum(others, first)
    findings = monitor(
        service.models.version(name, version).document,
        tally,
        reviews=Reviews(
            referrals_approved=reviewed.get(("refer", "approve"), 0),
            referrals_declined=reviewed.get(("refer", "decline"), 0),
            approvals_overridden=reviewed.get(("approve", "decline"), 0),
            declines_overridden=reviewed.get(("decline", "approve"), 0),
        ),
        outcomes=Outcomes.of(*zip(*granted, strict=True)) if granted else None,
    )
    if shown != ids:
        every = replace(tally, decisions=[unerased for unerased, _ in counts])
        findings = replace(findings, volumes=count_volumes(every, findings.volumes.reviews))
    return Monitored(
        **asdict(findings),
        model=name,
        version=version,
        since=wanted.since,
        until=wanted.until,
        erased=sum(erased for _, erased in counts),
        never_granted=left_out.total(never_granted),
        versions=sorted(in_use),
        side_by_side=both,
        withheld=max(findings.volumes.decisions - tally.rows, 0),
    )


def _wanted(service: Service, caller: Caller, name: str, period: VersionPeriod) -> Filter:
    """An auditor's figures of a few applicants count as a read of their records."""
    version = service.database.read(_version, name, period.version)
    wanted = Filter(name, version, since=period.since, until=period.until)
    if caller.may(AUDITORS):
        ids = service.database.read(decision_search.find_ids, wanted, "", GROUP_SIZE)
        if len(ids) < GROUP_SIZE:
            record_read(service, caller, "monitoring", ids)
    return wanted


def _side_by_side(connection: Connection, wanted: Filter, in_groups: bool) -> SideBySide | None:
    name, periods = wanted.model or "", []
    for chosen, period in shared_traffic.challenges(connection, wanted):
        pair = chosen.get("champion", 0), chosen["version"]
        if chosen.get("share") and wanted.version in pair:
            periods.append((pair, period.ids))
    if not periods:
        return None
    latest, sides = periods[-1][0], []
    for each in latest:
        parts = [part for pair, part in periods if pair == latest]
        if in_groups:
            parts = [whole_groups(connection, name, each, part) for part in parts]
        sides.append(shared_traffic.count(connection, name, each, parts))
    # Only decisions with a reference count here, and a group may hold just one.
    is_few = min(sum(side.decisions.values()) for side in sides) < GROUP_SIZE
    return None if is_few and in_groups else side_by_side(*sides)


def report_on_log(service: Service, caller: Caller, name: str, period: VersionPeriod) -> Report:
    """The validation report, on the version's logged decisions and outcomes."""
    caller.require(MODEL_READERS)
    wanted, groups = _wanted(service, caller, name, period), None
    version = wanted.version or 0
    if not caller.may(AUDITORS):
        groups = service.database.read(whole_groups, name, version, wanted.ids)
    if groups and groups.start == groups.stop:
        raise DataError(
            f"version {version} has too few decisions in that period to report on: your role "
            f"sees them only in whole groups of {GROUP_SIZE}"
        )
    return Report(name, version, service.tasks.run(reports.on_log, wanted, groups))


def report_on_file(
    service: Service, caller: Caller, name: str, file: bytes, version: int | None, **options: Any
) -> Report:
    """What `scorewright report` writes with these options. The file is not kept."""
    caller.require(MODEL_READERS)
    version = service.database.read(_version, name, version)
    return Report(name, version, service.tasks.run(reports.on_file, name, version, file, **options))


def _version(connection: Connection, name: str, chosen: int | None) -> int:
    number = chosen or existing.model(connection, name).active_version
    if number is None:
        raise Conflict(f"model `{name}` has no active version; name a `version`")
    return existing.version(connection, name, number).version
