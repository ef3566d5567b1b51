"""Whoever reads or exports an applicant's record is recorded."""

from datetime import datetime

from scorewright_service.access import Caller, Role
from scorewright_service.fields import VersionPeriod
from scorewright_service.identities import signed_on_name
from scorewright_service.store import reads
from scorewright_service.store.database import DatabaseUnavailable
from scorewright_service.store.schema import now
from scorewright_service.usecases import decisions
from scorewright_service.usecases.alarms import raise_alarms
from scorewright_service.usecases.monitoring import monitor_version
from tests.service.audit.books import findings
from tests.service.console.visitor import Visitor
from tests.service.harness import SCORE, item
from tests.service.records.logbook import ADMIN, applicants, log, on_day, period


def test_every_way_to_a_record_is_recorded_with_who_and_when(database, server, monkeypatch):
    monkeypatch.setattr(decisions, "_EXPORT_ROWS", 2)
    scorer, auditor = server.client("scorer"), server.client("auditor", "ann")
    sent = [item(), item(home="boat") | {"reference": "marker"}, item()]
    first, id, last = (scorer.post(SCORE, json=each).json()["decision_id"] for each in sent)
    started, path = now(), f"/v1/decisions/{id}"
    assert scorer.get(path).status_code == 200
    assert server.client("scorer", "stranger").get(path).status_code == 403
    for part in ("explanation", "remedies", "outcomes"):
        auditor.get(f"{path}/{part}").raise_for_status()
    auditor.post(f"{path}/replay").raise_for_status()
    auditor.post("/v1/decisions/search", json={"reference": "marker"}).raise_for_status()
    auditor.post("/v1/decisions/search", json={"reference": "nobody"}).raise_for_status()
    auditor.get("/v1/review-queue").raise_for_status()
    auditor.get("/v1/decisions/export").raise_for_status()

    def listed(**filter):
        return auditor.get("/v1/reads", params=filter).json()["items"]

    theirs = listed(decision_id=id)[::-1]
    actions = "explanation", "remedies", "outcomes", "replay", "search", "queue", "export"
    expected = [("scorer", "read"), *(("ann", action) for action in actions)]
    assert [(each["reader"], each["action"]) for each in theirs] == expected
    assert all(started < datetime.fromisoformat(each["at"]) < now() for each in theirs)
    assert [each["decisions"] for each in listed(reader="ann", limit=2)] == [[first], [last, id]]
    assert len(listed(decision_id=first)) == len(listed(reader="scorer")) == 1
    assert listed(decision_id=id[:-1] + "_") == []
    cursor = auditor.get("/v1/reads", params={"limit": 3}).json()["next_cursor"]
    assert listed(cursor=cursor) == listed()[3:]
    assert "marker" not in str(listed())

    Visitor(server, "underwriter").get(f"/console/decisions/{id}").raise_for_status()
    assert "read" in {each["action"] for each in listed(reader="underwriter", decision_id=id)}
    shown = Visitor(server, "auditor").get(f"/console/decisions/{id}/reads").text
    assert "Exported it<br><small>ann," in shown
    assert findings(database) == set()


def test_a_renamed_person_is_found_under_either_name(shared_server, scorer):
    service, id = shared_server.service, scorer.post(SCORE, json=item()).json()["decision_id"]
    names = [signed_on_name(name, "issuer", "1") for name in ("ann", "anne")]
    for name in (*names, signed_on_name("ann", "issuer", "2")):
        decisions.read_decision(service, ADMIN._replace(name=name), id)
    for asked in (names[0], "anne"):
        found = service.database.read(reads.page, id, asked, "", 10)
        assert [each.reader for each in found] == names[::-1]


def test_what_cannot_be_recorded_is_not_shown(shared_server, scorer, monkeypatch):
    def refuse(*_):
        raise DatabaseUnavailable("disk full")

    id = scorer.post(SCORE, json=item()).json()["decision_id"]
    monkeypatch.setattr(reads, "add", refuse)
    assert scorer.get(f"/v1/decisions/{id}").status_code == 503
    assert shared_server.client("auditor").get("/v1/decisions/export").status_code == 503


def test_monitoring_of_a_few_applicants_is_recorded_and_is_for_auditors_alone(server):
    service = server.service
    log(service, applicants(20), on_day(0))
    [only] = log(service, applicants(1), on_day(2))
    both = Caller("both", frozenset({Role.EDITOR, Role.UNDERWRITER}))
    assert monitor_version(service, both, "loan", period(on_day(1))).withheld == 1
    assert monitor_version(service, ADMIN, "loan", VersionPeriod()).withheld == 0
    raise_alarms(service)
    assert service.database.read(reads.page, None, None, "", 10) == []
    assert monitor_version(service, ADMIN, "loan", period(on_day(1))).withheld == 0
    [read] = service.database.read(reads.page, None, None, "", 10)
    assert (read.reader, read.action, read.decisions) == ("admin", "monitoring", [only.id])
