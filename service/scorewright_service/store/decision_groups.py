"""Periods that single out no applicant, for those who may see figures but not decisions.

A version's decisions are counted off in groups from its first, and a period keeps only the groups
that lie wholly within it. So two periods differ by whole groups, or not at all.
"""

from sqlalchemy import Connection, select

from scorewright.scoring.result import DECISIONS
from scorewright_service.store import decision_search, decisions
from scorewright_service.store.decision_search import Ids, Partition
from scorewright_service.store.fetching import fetch_ids

# A common least size for published counts, and under the 50 rows that a test of drift needs.
GROUP_SIZE = 20

_NONE = Ids("", "")
_log = decisions.table.c


def whole_groups(connection: Connection, model: str, version: int, ids: Ids) -> Ids:
    """Erased decisions are in no figure, so they fill no group."""
    partitions = [Partition(model, version, decision) for decision in DECISIONS]

    def count_before(stop: str) -> int:
        return sum(decision_search.count(connection, p, Ids(stop=stop))[0] for p in partitions)

    def at_end(*, newest: bool) -> list[str]:
        query = select(_log.id).where(_log.erased_at.is_(None)).limit(GROUP_SIZE)
        query = query.order_by(_log.id.desc() if newest else _log.id)
        found = (id for p in partitions for id in fetch_ids(connection, query.where(p.holds(ids))))
        return sorted(found, reverse=newest)

    oldest, newest = at_end(newest=False), at_end(newest=True)
    if min(len(oldest), len(newest)) < GROUP_SIZE:
        return _NONE
    first = oldest[-count_before(ids.start) % GROUP_SIZE]
    last = newest[count_before(decision_search.after(newest[0])) % GROUP_SIZE]
    return Ids(first, decision_search.after(last)) if first < last else _NONE
