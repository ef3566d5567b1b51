"""A database with records of every kind, and the means of someone who can write to it."""

from contextlib import closing, contextmanager, nullcontext
from datetime import timedelta
from types import SimpleNamespace

from sqlalchemy import text

from scorewright_service.runtime.sealer import seal_backlog
from scorewright_service.runtime.service import Service
from scorewright_service.runtime.submission import Item
from scorewright_service.settings import Settings
from scorewright_service.store import seals
from scorewright_service.store.audit import auditing
from scorewright_service.usecases.decision_lookup import DecisionName
from scorewright_service.usecases.decisions import read_decision
from scorewright_service.usecases.erasure import erase_applicant, erase_older
from scorewright_service.usecases.outcomes import record_outcome
from scorewright_service.usecases.publishing import publish
from scorewright_service.usecases.reviews import review_decision
from tests.service.harness import loan, migrated
from tests.service.records.logbook import ADMIN, APPROVED, DAY, DECLINED, REFERRED, log, on_day

OTHER = ADMIN._replace(name="other")


@contextmanager
def filled(database_url):
    """The service, the ids of its decisions by their story, and three seals."""
    with migrated(database_url) as database:
        publish(database, loan())
        first = seal_backlog(database)
    service = Service(Settings(database_url=database_url, database_timeout=20))
    with closing(service.database) as database:
        stories = {"declined": DECLINED, "waiting": REFERRED, "appealed": REFERRED}
        stories |= {"erased": REFERRED, "plain": APPROVED}
        items = [Item(each, f"A-{name}", {"sex": "f"}) for name, each in stories.items()]
        ids = dict(zip(stories, (each.id for each in log(service, items, on_day(9))), strict=True))
        ids["expired"] = log(service, [Item(APPROVED, "A-old")], on_day(0))[0].id
        middle = seal_backlog(database)
        for id in (ids["appealed"], ids["erased"]):
            review_decision(service, ADMIN, id, "decline", "Too thin a file")
            review_decision(service, OTHER, id, "approve", "Payslips", {"limit": 5}, appeal=True)
            for days, defaulted in ((1, False), (2, True), (0, False)):
                observed_on = DAY + timedelta(days)
                record_outcome(service, ADMIN, DecisionName(id), defaulted, observed_on)
        read_decision(service, ADMIN, ids["declined"])
        erase_applicant(service, ADMIN, "A-erased")
        erase_older(database, on_day(1))
        kept = first, middle, seal_backlog(database)
        service.tasks.close()
        yield SimpleNamespace(service=service, database=database, ids=ids, seals=kept)


def drop_triggers(connection):
    if connection.dialect.name == "postgresql":
        for table in ("versions", "approvals", "history"):
            connection.exec_driver_sql(f"ALTER TABLE {table} DISABLE TRIGGER USER")
        return
    triggers = connection.scalars(text("SELECT name FROM sqlite_master WHERE type = 'trigger'"))
    for name in triggers.all():
        connection.exec_driver_sql(f"DROP TRIGGER {name}")


@contextmanager
def tampering(database):
    """A transaction without the database's own guards, which is rolled back."""
    with database.writing() as connection, connection.begin_nested() as savepoint:
        drop_triggers(connection)
        yield connection
        savepoint.rollback()


def findings(source, kept=None):
    """Of a database, or of what a connection sees. A kept seal that is missing is one of them."""
    if not hasattr(source, "snapshot"):
        source = SimpleNamespace(snapshot=lambda connection=source: nullcontext(connection))
    with auditing(source, kept and kept.hash) as audit:
        found = {(kind, key, change.value) for kind, key, change in audit.findings}
    return found | ({"not in the chain"} if kept and not audit.kept else set())


def seal_rest(connection):
    assert not seals.extend(connection)
    return seals.latest(connection)
