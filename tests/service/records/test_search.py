import csv
import io
import json
import random
import zlib
from itertools import product

import pytest
from sqlalchemy import update

from scorewright_service.runtime.submission import Item
from scorewright_service.store import decision_search, decisions
from scorewright_service.store.decision_search import Filter
from scorewright_service.usecases import decisions as usecases
from scorewright_service.usecases import reviews
from scorewright_service.usecases.erasure import erase_applicant
from scorewright_service.usecases.publishing import publish
from tests.service.harness import BATCH, SCORE, count, loan
from tests.service.records.logbook import ADMIN, APPROVED, REFERRED, applicants, log, on_day


def test_every_filter_pages_through_exactly_its_matches(service, database):
    publish(database, loan(610))
    made = []
    for day, version in enumerate([1, 2, 1, 2]):  # a rollback interleaves the versions
        made += log(service, applicants(15), on_day(day), version=version)
    made.sort(reverse=True)
    periods = [(None, None), (on_day(1), on_day(3))]
    choices = [None, 1], [None, "refer"], periods, [None, made[20].reference]
    for version, decision, (since, until), reference in product(*choices):
        wanted = Filter(version and "loan", version, decision, since, until, reference)
        found, cursor = [], ""
        while cursor is not None:
            page = usecases.search(service, ADMIN, wanted, cursor, 7)
            found += [record.decision for record in page.items]
            cursor = page.next_cursor
        assert found == [
            each
            for each in made
            if version in (None, each.version)
            and decision in (None, each.decision)
            and reference in (None, each.reference)
            and (not since or since <= each.decided_at < until)
        ]


def test_the_filters_on_reviews_go_by_the_latest(service, database, monkeypatch):
    publish(database, loan(610))
    made = log(service, applicants(30), on_day(0)) + log(service, applicants(30), version=2)
    made.sort(reverse=True)
    draw, latest = random.Random(0), {each.id: (each.decision, None) for each in made}
    for each in made:
        for number in range(draw.randrange(3)):
            verdicts = [v for v in ("approve", "decline") if number or v != each.decision]
            verdict, moment = latest[each.id] = draw.choice(verdicts), on_day(number + 1)
            monkeypatch.setattr(reviews, "now", lambda moment=moment: moment)
            caller = ADMIN._replace(name=str(number))
            reviews.review_decision(service, caller, each.id, verdict, "Seen", appeal=number > 0)
    for each in [each for each in made if each.decision == "refer"][::2]:
        erase_applicant(service, ADMIN, decision_id=each.id)
    appealed = next(d for d in made if latest[d.id][1] == on_day(2) and d.decision != "refer")
    periods = [(None, None), (on_day(2), None), (None, on_day(2))]
    finals = [None, "approve", "refer", "decline"]
    for final, overridden, (since, until), (version, reference) in product(
        finals, [None, True, False], periods, [(None, None), (1, None), (None, appealed.reference)]
    ):
        wanted = Filter(None, version, None, None, None, reference, final, overridden, since, until)
        pages = decision_search.pages(database, wanted, 7)
        assert [id for page in pages for id in page] == [
            each.id
            for each in made
            for verdict, moment in [latest[each.id]]
            if final in (None, verdict)
            and overridden in (None, {each.decision, verdict} == {"approve", "decline"})
            and (not since or moment == on_day(2))
            and (not until or moment == on_day(1))
            and version in (None, each.version)
            and reference in (None, each.reference)
        ], wanted


@pytest.mark.parametrize("reference", ["7", "a/b?c=d&e #%2F+", "Ä'\"\\"])
def test_any_reference_is_found_by_address_or_by_body(shared_server, scorer, reference):
    sent = {"application": APPROVED, "reference": reference, "protected": {"sex": "f"}}
    id = scorer.post(SCORE, json=sent).json()["decision_id"]
    scorer.post(SCORE, json=sent | {"reference": reference[:-1] + "x"})  # in the same bucket
    client = shared_server.client("underwriter")
    page = client.get("/v1/decisions", params={"reference": reference}).json()
    assert page == client.post("/v1/decisions/search", json={"reference": reference}).json()
    assert page["items"] == [client.get(f"/v1/decisions/{id}").json()]
    assert page["items"][0]["protected"] is None


def test_a_search_can_forgive_case_and_spaces_but_an_erasure_never_does(service, monkeypatch):
    def log_as(*references):
        return [each.id for each in log(service, [Item(APPROVED, one) for one in references])]

    def found(reference, loose=True):
        wanted = Filter(reference=reference, ignore_case_and_spaces=loose)
        return {each.decision.id for each in usecases.search(service, ADMIN, wanted, "", 9).items}

    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(decisions, "bucket_of", lambda x: zlib.crc32(x[:-2].encode()) >> 8)
        [old] = log_as("äb-1042")
    mixed, spaced, _ = log_as("Äb-1042", "ÄB - 10 42", "ÄB-1043")
    assert found(" äB-104 2\t") == {old, mixed, spaced}
    assert (found("äb-1042", loose=False), found("ÄB-1042", loose=False)) == ({old}, set())
    assert erase_applicant(service, ADMIN, "Äb-1042").decisions == [mixed]
    assert erase_applicant(service, ADMIN, "äb-1042").decisions == [old]
    assert found("äb-1042") == {spaced}


def test_a_mistaken_filter_is_refused_and_not_ignored(shared_server):
    client = shared_server.client("auditor")
    mistakes = ["refrence=a", "since=2026", "decision=approved", "version=99999999999"]
    mistakes += ["overridden=some", "reviewed_since=2026-02-01&reviewed_until=2026-01-01"]
    for path, query in product(["", "/export"], [*mistakes, "since=2026-02-01&until=2026-02-01"]):
        assert client.get(f"/v1/decisions{path}?{query}").status_code == 422, query
    assert client.get("/v1/decisions/export?model=lone").status_code == 404
    assert client.get("/v1/decisions?since=0001-01-01&until=9999-12-31").status_code == 200
    assert client.get("/v1/decisions?model=loan&version=9").status_code == 404
    assert client.post("/v1/decisions/search").status_code == 200


def test_an_export_holds_every_match_and_runs_no_formula(server):
    made = log(server.service, [Item(REFERRED, "=1+1"), *applicants(600)])
    client, path = server.client("admin"), f"/v1/decisions/{made[0].id}"
    client.post(f"{path}/review", json={"decision": "approve", "reason": '@a, "b"\nc'})
    client.put(f"{path}/outcome", json={"defaulted": True, "observed_on": "2026-09-30"})
    lines = [json.loads(line) for line in client.get("/v1/decisions/export").text.splitlines()]
    assert [line["decision_id"] for line in lines] == [each.id for each in reversed(made)]
    assert lines[-1] == client.get(path).json()
    text = client.get("/v1/decisions/export?format=csv&decision=refer").text
    *others, row = csv.DictReader(io.StringIO(text, newline=""))
    assert len(others) + 1 == sum(each.decision == "refer" for each in made)
    assert (row["reference"], row["review_reason"]) == ("'=1+1", '\'@a, "b"\nc')
    assert (row["decision"], row["review"], row["defaulted"]) == ("refer", "approve", "true")
    assert (row["final_decision"], row["appeals"]) == ("approve", "0")
    settled = client.get("/v1/decisions/export?final_decision=approve&reviewed_since=2026-01-01")
    assert settled.json() == lines[-1]
    assert (float(row["score"]), json.loads(row["application"])) == (made[0].score, REFERRED)


def test_a_replay_sees_a_changed_record_and_logs_nothing(database, server):
    [suspended] = log(server.service, [Item(APPROVED)], suspended=True)
    client, path = server.client("auditor"), f"/v1/decisions/{suspended.id}"
    same = {"identical": True, "differences": [], "result": json.loads(suspended.answer)}
    assert client.post(f"{path}/replay").json().items() >= same.items()
    assert client.get(f"{path}/explanation").json()["result"]["decision"] == "refer"
    with database.writing() as connection:
        changed = json.dumps(APPROVED | {"income": 130})
        connection.execute(update(decisions.table).values(application=changed))
    replay = client.post(f"{path}/replay").json()
    assert not replay["identical"]
    assert "score" in replay["differences"]
    assert count(database, decisions.table) == 1


def test_a_remedy_is_for_the_version_that_decided(database, server):
    data = loan().to_data()
    data["inputs"]["amount"]["changeable"] = True
    publish(database, loan().replace(inputs=data["inputs"]))
    server.service.models.catch_up()
    client, application = server.client("scorer"), APPROVED | {"amount": 20_000}
    [before] = log(server.service, [Item(application)])
    assert client.get(f"/v1/decisions/{before.id}/remedies").json()["remedies"] == []
    id = client.post(SCORE, json={"application": application}).json()["decision_id"]
    [change] = client.get(f"/v1/decisions/{id}/remedies").json()["remedies"][0]["changes"]
    changed = {"application": application | {change["input"]: change["after"]}}
    assert client.post(SCORE, json=changed).json()["decision"] == "approve"


@pytest.mark.parametrize("total", [90, pytest.param(10_002, marks=pytest.mark.slow)])
def test_decisions_of_three_versions_replay_identically_after_a_restart(
    database, start_server, total
):
    first, answers = start_server(), []
    for points in (600, 610, 620):
        publish(database, loan(points))
        first.service.models.catch_up()
        items = [{"application": each.application} for each in applicants(total // 3, points)]
        answers += first.client("scorer").post(BATCH, json={"items": items}).json()["results"]
    first.stop()
    assert (len(answers), {answer["version"] for answer in answers}) == (total, {1, 2, 3})
    auditor = start_server().client("auditor")
    for answer in answers:
        replay = auditor.post(f"/v1/decisions/{answer['decision_id']}/replay").json()
        assert (replay["identical"], replay["result"]) == (True, answer)
