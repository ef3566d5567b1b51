import pytest

from scorewright_service.store.schema import now
from scorewright_service.usecases.publishing import publish
from tests import lending
from tests.service.harness import BATCH, http_client, item, loan, server_process
from tests.service.releases.desk import ok


def test_a_kill_loses_no_shadow_result(database, database_url, server, monkeypatch):
    monkeypatch.setenv("SCOREWRIGHT_DATABASE_TIMEOUT", "20")  # as `start_server` does
    publish(database, loan(400))
    admin = server.client("admin")
    ok(admin.put("/v1/models/loan/challenger", json={"version": 1}))
    key = admin.headers["authorization"].split()[1]
    with server_process(database_url) as (process, url), http_client(url, key) as client:
        for items in ([item()] * 200, [item()]):
            ok(client.post(BATCH, json={"items": items}))
        process.kill()
    compared = ok(admin.post("/v1/models/loan/versions/1/shadow"))
    assert (compared["rows"], compared["flipped"]) == (201, 201)


def test_only_its_times_as_challenger_count(desk):
    def rows(**chosen):
        return ok(desk.send("POST", "/versions/2/shadow", chosen))["rows"]

    desk.freeze()
    desk.freeze()
    desk.score()
    assert rows() == 0
    for challenger, scored in ((2, 2), (3, 4), (2, 8)):
        since = now().isoformat()
        ok(desk.send("PUT", "/challenger", {"version": challenger}))
        desk.score_all([item()["application"]] * scored)
    ok(desk.send("PUT", "/suspension"))
    desk.score()
    ok(desk.send("DELETE", "/suspension"))
    ok(desk.send("DELETE", "/challenger"))
    desk.score()
    assert (rows(), rows(limit=9), rows(since=since), rows(until=since)) == (10, 9, 8, 2)


def test_grades_and_offers_are_compared_with_each_champion_s(desk):
    def draft(factor, **sections):
        offers = {"limit": {"formula": f"income * {factor}"}}
        ok(desk.send("PUT", "/draft", lending.loan(name=desk.name, offers=offers, **sections)))

    def score():
        sent = {"application": lending.application(), "as_of": lending.AS_OF}  # 595 points
        ok(desk.ann.post(f"{desk.url}/score", json=sent))

    draft(10)
    desk.release()
    draft(12, grades={"A": 600, "B": 550, "C": 520})
    challenger = desk.freeze()["version"]
    ok(desk.send("PUT", "/challenger", {"version": challenger}))
    score()
    draft(13)
    desk.release()
    score()
    found = ok(desk.send("POST", f"/versions/{challenger}/shadow"))
    assert found["grades"] == [{"before": "A", "after": "B", "rows": 2, "share": 1}]
    rate, limit, _ = found["offers"]
    assert (rate["raised"], rate["mean_change"]) == (2, pytest.approx(3))
    assert [limit[key] for key in ("raised", "lowered", "mean_before", "mean_after")] == [
        1,
        1,
        2300,
        2400,
    ]
