"""Figures leave out erased decisions and the outcomes of loans never granted, and say so."""

import pytest

from scorewright.errors import DataError
from scorewright_service.fields import VersionPeriod
from scorewright_service.governance import steps
from scorewright_service.governance.task_requests import JobRequest, Selection
from scorewright_service.runtime.submission import Item
from scorewright_service.store.datasets import LogQuery
from scorewright_service.store.decision_search import Filter
from scorewright_service.store.schema import now
from scorewright_service.tasks import assessing, reports
from scorewright_service.tasks.training_table import training_table
from scorewright_service.usecases import datasets
from scorewright_service.usecases.decision_lookup import DecisionName
from scorewright_service.usecases.erasure import erase_older
from scorewright_service.usecases.monitoring import monitor_version
from scorewright_service.usecases.outcomes import record_outcome
from scorewright_service.usecases.reviews import review_decision
from tests.service.console.visitor import Visitor, text_of
from tests.service.harness import loan
from tests.service.records.logbook import ADMIN, APPROVED, DAY, DECLINED, REFERRED, START, log

GRANTED = [(APPROVED, None), (REFERRED, "approve"), (DECLINED, "approve")]
NEVER_GRANTED = [(DECLINED, None), (REFERRED, None), (REFERRED, "decline"), (APPROVED, "decline")]
APART = "4 outcomes (4 defaulted) of loans that were never granted"


def fill(service, moment=START):
    """Only the loans that were never granted default. Each review comes after the outcome."""
    cases = GRANTED + NEVER_GRANTED
    made = log(service, [Item(application) for application, _ in cases], moment)
    for decision, case in zip(made, cases, strict=True):
        record_outcome(service, ADMIN, DecisionName(decision.id), case in NEVER_GRANTED, DAY)
        if case[1]:
            review_decision(service, ADMIN, decision.id, case[1], "Seen")
    return made


def declining():
    return loan().replace(rules=loan().to_data()["rules"] | {"x": "IF amount > 0 THEN DECLINE"})


def impact(service, **selection):
    """Of a version that declines everyone."""
    texts = loan().canonical_json(), declining().canonical_json()
    return assessing.impact(service.database, *texts, Selection(**selection))


def logged_dataset(service):
    return datasets.from_log(service, ADMIN, "log", "loan", LogQuery("loan", None, None)).id


def logged_table(service):
    request = JobRequest(kind="recalibrate", dataset=logged_dataset(service))
    return training_table(service.database, request, loan().asked_inputs, loan())


def test_monitoring_keeps_loans_never_granted_apart(service):
    made = fill(service)
    found = monitor_version(service, ADMIN, "loan", VersionPeriod())
    assert (found.outcomes.loans, found.outcomes.defaults) == (3, 0)
    assert (found.never_granted.outcomes, found.never_granted.defaults) == (4, 4)
    review_decision(service, ADMIN, made[4].id, "approve", "Paid out after all")
    found = monitor_version(service, ADMIN, "loan", VersionPeriod())
    assert (found.outcomes.defaults, found.never_granted.outcomes) == (1, 3)


def test_the_report_keeps_loans_never_granted_apart(service, monkeypatch):
    fill(service)
    monkeypatch.setattr(
        "scorewright.analysis.report.validation_report", lambda *given, source, **_: (given, source)
    )
    (_, table, target), source = reports.on_log(service.database, Filter("loan", 1))
    assert (table.height, table[target].drop_nulls().to_list()) == (7, [False] * 3)
    assert APART in source


def test_impact_keeps_loans_never_granted_apart(service):
    with service.database.writing() as connection:
        steps.add_version(connection, "ann", declining(), ["ann"], "")
        steps.set_challenger(connection, "ann", "loan", 2)
    fill(service, now())
    shadowed = assessing.shadow_impact(service.database, "loan", 2, Selection())
    for found in (impact(service), impact(service, dataset=logged_dataset(service)), shadowed):
        assert [(swap.with_outcome, swap.defaults) for swap in found.swaps] == [(1, 0), (1, 0)]
        assert APART in " ".join(found.notes)


def test_a_data_set_from_the_log_keeps_loans_never_granted_apart(service):
    fill(service)
    table, _, notes, _ = logged_table(service)
    assert table.height == 3
    assert APART in " ".join(note.message for note in notes)


def test_reports_on_erased_decisions_say_erased(service):
    fill(service)
    erase_older(service.database, now())
    assert impact(service).notes == ["7 decisions have been erased, and are left out."]
    with pytest.raises(DataError, match="7 decisions have been erased"):
        reports.on_log(service.database, Filter("loan", 1))
    with pytest.raises(DataError, match="7 decisions have been erased"):
        logged_table(service)


def test_pages_say_erased_and_never_granted(server):
    made, visitor = fill(server.service), Visitor(server, "admin")

    def read(path):
        return text_of(visitor.get(f"/console/{path}"))

    def declined():
        return read(f"decisions/{made[3].id}")

    before = read("models/loan/monitoring"), declined()
    erase_older(server.service.database, now())
    assert "Not known yet" not in declined()
    monitoring = read("models/loan/monitoring")
    assert "no decisions" not in monitoring
    assert "have been erased" in monitoring
    assert read("models/loan/decisions").count("Erased") == 2 * len(made)  # reference and outcome
    assert all("never granted" in page for page in before)
