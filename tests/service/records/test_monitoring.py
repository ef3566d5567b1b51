import json
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sklearn.metrics import roc_auc_score

from scorewright.analysis.monitoring import Reviews, monitor
from scorewright.analysis.tally import Tallier
from scorewright.errors import DataError
from scorewright.tables.frames import to_polars
from scorewright_service.access import Caller, Role
from scorewright_service.fields import VersionPeriod
from scorewright_service.runtime.rollups import RollUps
from scorewright_service.runtime.submission import Item
from scorewright_service.store import decisions, outcomes, tallies
from scorewright_service.store.decision_groups import whole_groups
from scorewright_service.store.decision_search import Filter, Ids
from scorewright_service.store.outcomes import Loan, Outcome
from scorewright_service.tasks import reports
from scorewright_service.usecases.erasure import erase_applicant, erase_older
from scorewright_service.usecases.monitoring import monitor_version, report_on_log
from scorewright_service.usecases.publishing import publish
from scorewright_service.usecases.reviews import review_decision
from tests.service.faults.rig import Load, logged, prepare, replica
from tests.service.harness import count, eventually, loan
from tests.service.records.logbook import (
    ADMIN,
    APPROVED,
    DAY,
    START,
    applicants,
    log,
    on_day,
    period,
)

pytestmark = pytest.mark.usefixtures("short_spans")


def assert_counts(service, made, since=None, until=None):
    """Monitoring agrees with one count of exactly these decisions."""
    model = service.models.version("loan", 1)
    batch = model.read([json.loads(each.application) for each in made])
    protected = [json.loads(each.protected) for each in made]
    expected = monitor(model.document, Tallier(model).count(batch, model.decide(batch), protected))
    found = monitor_version(service, ADMIN, "loan", period(since, until))
    for field in expected.__struct_fields__:
        assert getattr(found, field) == getattr(expected, field), field
    return found


def outcomes_of(made):
    """Low scores default more often."""
    known = [each for each in made if each.score is not None]
    return known, [n % (2 if each.score < 580 else 5) == 0 for n, each in enumerate(known)]


def of_granted(made, verdicts):
    pairs = zip(*outcomes_of(made), strict=True)
    kept = [(d, flag) for d, flag in pairs if verdicts.get(d.id, d.decision) == "approve"]
    return zip(*kept, strict=True)


def add_outcomes(service, made):
    known, defaulted = outcomes_of(made)
    loans = [Loan(each.id, each.model, each.version, each.score) for each in known]
    with service.database.writing() as connection:
        seen = (Outcome(flag, DAY, "scorer", START) for flag in defaulted)
        outcomes.add_all(connection, list(zip(loans, seen, strict=True)))


def test_counts_are_exact_whatever_happens_to_the_log(service, database):
    publish(database, loan(610))
    made = [each for day in range(4) for each in log(service, applicants(90, day), on_day(day))]
    log(service, applicants(50, 9), on_day(1), version=2)
    assert assert_counts(service, made).versions == [1, 2]

    replicas = [RollUps(service.database, service.models) for _ in range(3)]
    with ThreadPoolExecutor(3) as threads:
        list(threads.map(RollUps.catch_up, replicas))
    assert count(database, tallies.spans) >= 14
    assert_counts(service, made)
    assert_counts(service, made[90:270], on_day(1), on_day(3))
    assert assert_counts(service, [], on_day(7)).status == "too_little_data"

    made += log(service, applicants(30, 5), on_day(1.5))  # committed long after its neighbours
    assert_counts(service, made)
    erase_applicant(service, ADMIN, made.pop(100).reference)
    assert assert_counts(service, made).erased == 1


def test_an_editor_gets_whole_groups_so_that_no_subtraction_leaves_one_applicant(service):
    editor = Caller("eve", frozenset({Role.EDITOR}))
    made = [log(service, [item], on_day(n))[0] for n, item in enumerate(applicants(67))]

    def assert_shows(group, since=None, until=None):
        asked = period(*(day and on_day(day) for day in (since, until)))
        found = monitor_version(service, editor, "loan", asked)
        exact = monitor_version(service, ADMIN, "loan", asked)
        assert found.volumes == exact.volumes
        assert found.withheld == exact.volumes.decisions - len(group)
        days = (group[0].decided_at, group[-1].decided_at + timedelta(hours=1)) if group else ()
        same = monitor_version(service, ADMIN, "loan", period(*(days or [on_day(99)])))
        for field in ("scores", "input_drift", "rules", "match_index", "outcomes", "fairness"):
            assert getattr(found, field) == getattr(same, field), field

    add_outcomes(service, made)
    assert_shows([], 30, 31)
    assert_shows([], 1, 39)
    assert_shows(made[:60])
    assert_shows(made[20:60], 1)
    assert_shows(made[20:40], 20, 40)
    assert_shows(made[20:40], 19, 59)
    erase_older(service.database, on_day(19))  # One is left of the first group.
    assert_shows([], None, 20)
    assert_shows(made[19:59])
    with pytest.raises(DataError, match="too few decisions"):
        report_on_log(service, editor, "loan", period(on_day(30), on_day(31)))
    groups = service.database.read(whole_groups, "loan", 1, Ids())
    assert "40 rows from" in reports.on_log(service.database, Filter("loan", 1), groups)


def test_stored_tallies_spare_the_reading_of_applications(service, monkeypatch):
    made = log(service, applicants(400), START)
    service.rollups.catch_up()
    erase_applicant(service, ADMIN, made[0].reference)
    service.rollups.catch_up()
    model, read = service.models.version("loan", 1), []
    real = model.read
    monkeypatch.setattr(model, "read", lambda rows, days: read.extend(rows) or real(rows, days))
    assert monitor_version(service, ADMIN, "loan", VersionPeriod()).volumes.decisions == 399
    assert 0 < len(read) <= 3 * 20


def test_monitoring_counts_the_answers_that_were_given(service):
    """Even if this release would now score them otherwise."""
    made = log(service, applicants(50), START)
    log_table = decisions.table
    changed = json.dumps(json.loads(made[0].answer) | {"score": 1001.0})
    with service.database.writing() as connection:
        connection.execute(
            log_table.update().where(log_table.c.id == made[0].id), {"answer": changed}
        )
    highest = monitor_version(service, ADMIN, "loan", VersionPeriod()).scores[-1]
    assert (highest.low, highest.rows) == (1000, 1)


def test_reviews_outcomes_and_suspensions_are_counted(service):
    made = log(service, applicants(300), START)
    log(service, applicants(10, 1), on_day(1), suspended=True)
    add_outcomes(service, made)
    verdicts = {}
    for original, verdict in [("refer", "approve"), ("decline", "approve"), ("approve", "decline")]:
        reviewed = next(each for each in made if each.decision == original)
        review_decision(service, ADMIN, reviewed.id, verdict, "Seen")
        verdicts[reviewed.id] = verdict
    known, defaulted = of_granted(made, verdicts)
    found = monitor_version(service, ADMIN, "loan", VersionPeriod())
    assert found.volumes.reviews == Reviews(1, 0, 1, 1)
    assert found.volumes.approved == sum(each.decision == "approve" for each in made)
    assert (found.outcomes.loans, found.outcomes.defaults) == (len(known), sum(defaulted))
    auc = roc_auc_score(defaulted, [-each.score for each in known])
    assert found.outcomes.auc.value == pytest.approx(auc, abs=1e-4)

    erase_applicant(service, ADMIN, reviewed.reference)
    erase_applicant(service, ADMIN, next(d for d in known if d.id not in verdicts).reference)
    found = monitor_version(service, ADMIN, "loan", VersionPeriod())
    assert (found.volumes.reviews, found.outcomes.loans) == (Reviews(1, 0, 0, 1), len(known) - 1)
    later = monitor_version(service, ADMIN, "loan", period(on_day(1)))
    assert (later.volumes.reviews, later.outcomes.loans) == (Reviews(), 0)


@pytest.mark.slow
def test_a_kill_while_counting_loses_and_doubles_nothing(service, database, database_url):
    key = prepare(database_url)
    with replica(database_url) as server:
        with Load(server, key, senders=2):  # must end first, since counting gives way to it
            eventually(lambda: count(database, decisions.table) > 20_000, seconds=120)
        eventually(lambda: count(database, tallies.spans), seconds=120)
        server.process.kill()
    made = len(logged(database_url))
    assert monitor_version(service, ADMIN, "loan", VersionPeriod()).volumes.decisions == made
    service.rollups.catch_up()
    assert monitor_version(service, ADMIN, "loan", VersionPeriod()).volumes.decisions == made


def test_the_route_says_what_is_wrong(shared_server):
    client = shared_server.client("editor")
    found = client.get("/v1/models/loan/monitoring?until=2020-01-01").json()
    assert (found["status"], found["version"]) == ("too_little_data", 1)
    assert client.get("/v1/models/loan/monitoring?version=9").status_code == 404
    assert client.get("/v1/models/loan/monitoring?from=2020-01-01").status_code == 422


def test_the_report_reads_the_log_as_scoring_did(service, monkeypatch):
    """In a file, `N/A` is a missing value, and `^a$` is no header."""
    homes = ["N/A", "nan", "boat", " OWNER ", False]
    made = log(service, [Item(APPROVED | {"home": home}, None, {"^a$": "x"}) for home in homes])
    monkeypatch.setattr(
        "scorewright.analysis.report.validation_report",
        lambda *given, source, **named: (given, named),
    )
    (model, table, _), named = reports.on_log(service.database, Filter("loan", 1))
    scored = model.score_table(table)
    assert scored["error"].null_count() == len(homes)
    assert sorted(scored["decision"]) == sorted(each.decision for each in made)
    assert to_polars(table, named["protected"]).rows() == [("x",)] * len(homes)


@pytest.mark.slow
def test_the_report_from_the_log_and_from_a_file(server):
    client, path = server.client("auditor"), "/v1/models/loan/report"
    items = [each._replace(protected={"Income": 1, "sex": "f"}) for each in applicants(200)]
    assert "no decision in that period" in client.get(path).json()["detail"]
    made = log(server.service, items + applicants(100, 1))
    assert "No scored row has an outcome" in client.get(path).text
    add_outcomes(server.service, made)
    known, defaulted = of_granted(made, {})
    rows = [
        "{income},{amount},{home},".format_map(json.loads(each.application)) + str(flag)
        for each, flag in zip(known, defaulted, strict=True)
    ]
    file = "\n".join(["income,amount,home,bad", *rows])
    auc = roc_auc_score(defaulted, [-each.score for each in known])
    for report in (client.get(path), client.post(f"{path}?target=bad", content=file)):
        assert report.headers["content-type"].startswith("text/html"), report.text
        assert loan().content_hash in report.text
        assert 'filename="validation-report-loan-v1.html"' in report.headers["content-disposition"]
        assert f"{auc:.3f}" in report.text
    report = client.post(f"{path}?target=bad&by=home&compare=income&weight=amount", content=file)
    assert all(text in report.text for text in ("By <code>home", "Swap sets", "Effective rows"))
    refused = client.post(f"{path}?target=bad&date=home", content=file)
    assert (refused.status_code, "holds no date" in refused.text) == (422, True)
