from scorewright_service.store.schema import now
from scorewright_service.usecases.publishing import publish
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
