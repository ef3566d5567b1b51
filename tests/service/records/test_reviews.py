from concurrent.futures import ThreadPoolExecutor

import pytest

from scorewright.formats.model_file import parse_text
from scorewright_service.runtime.submission import Item
from scorewright_service.usecases.publishing import publish
from tests.service.harness import LOAN
from tests.service.records.logbook import APPROVED, DECLINED, REFERRED, log
from tests.service.records.test_erasure import everything, on_sqlite


def review(client, decision, verdict="approve", reason="Payslips seen", route="review", **more):
    body = {"decision": verdict, "reason": reason, **more}
    return client.post(f"/v1/decisions/{decision.id}/{route}", json=body)


def appeal(*arguments, **more):
    return review(*arguments, route="appeal", **more)


def test_a_review_leaves_the_queue_and_the_original_as_it_was(server):
    items = [Item(REFERRED), Item(APPROVED), Item(REFERRED), Item(REFERRED, "gone"), Item(REFERRED)]
    first, approved, second, _, third = log(server.service, items)
    server.client("admin").post("/v1/erasures", json={"reference": "gone"})
    client = server.client("underwriter", "Ana")

    def queue(**params):
        page = client.get("/v1/review-queue", params=params).json()
        return [each["decision_id"] for each in page["items"]], page["next_cursor"]

    assert queue(limit=2) == ([first.id, second.id], second.id)
    assert queue(model="loan", cursor=second.id) == ([third.id], None)
    before = client.get(f"/v1/decisions/{first.id}").json()
    made = review(client, first)
    assert (made.status_code, made.json()["reviewer"]) == (201, "Ana")
    added = {"review": made.json(), "reviews": [made.json()], "final_decision": "approve"}
    assert before["final_decision"] == "refer"
    assert client.get(f"/v1/decisions/{first.id}").json() == before | added
    assert queue() == ([second.id, third.id], None)
    assert review(client, first).json() == made.json()  # a retry
    assert review(client, first, "decline").status_code == 409

    assert review(client, approved).status_code == 409
    assert review(client, approved, "decline", " \n").status_code == 422
    assert review(client, approved, "refer").status_code == 422
    assert review(client, approved, "decline").json()["original"] == "approve"


def test_of_simultaneous_reviews_one_stands(server, start_server):
    replicas = [server, start_server()]
    clients = [replicas[n % 2].client("underwriter", f"u{n}") for n in range(4)]
    for client in clients:  # FastAPI builds routes on first use, which two servers cannot share
        client.get("/v1/review-queue")
    with ThreadPoolExecutor(4) as threads:
        for decision in log(server.service, [Item(REFERRED)] * 5):
            answers = list(threads.map(review, clients, [decision] * 4, ["approve", "decline"] * 2))
            assert sorted(answer.status_code for answer in answers) == [201, 409, 409, 409]
            stored = clients[0].get(f"/v1/decisions/{decision.id}").json()["review"]
            assert stored in [answer.json() for answer in answers]


def test_an_appeal_is_heard_by_someone_else_and_the_figures_follow_it(server, database, tmp_path):
    [declined] = log(server.service, [Item(DECLINED)])
    ana, ben, cy = (server.client("underwriter", name) for name in ("Ana", "Ben", "Cy"))
    admin, path = server.client("admin"), f"/v1/decisions/{declined.id}"

    def figures():
        found = admin.get("/v1/models/loan/monitoring").json()
        counts = {name: count for name, count in found["volumes"]["reviews"].items() if count}
        return counts, found["never_granted"]["outcomes"]

    assert appeal(ben, declined).status_code == 409
    first = review(ana, declined, reason="marker-1", offer={"marker-limit": 500}).json()
    admin.put(f"{path}/outcome", json={"defaulted": True, "observed_on": "2026-09-30"})
    assert figures() == ({"declines_overridden": 1}, 0)
    assert appeal(server.client("underwriter", "Ana"), declined, "decline").status_code == 403
    second = appeal(ben, declined, "decline", "marker-2").json()
    assert appeal(ben, declined, "decline", "marker-2").json() == second  # a retry
    assert figures() == ({}, 1)
    stored = admin.get(path).json()
    assert (stored["reviews"], stored["review"]) == ([first, second], second)
    assert (stored["final_decision"], stored["final_offer"]) == ("decline", None)
    assert [appeal(client, declined).status_code for client in (ana, ben, cy)] == [403, 403, 201]
    assert figures() == ({"declines_overridden": 1}, 0)
    assert admin.get(path).json()["final_offer"] == {"marker-limit": 500}

    assert "marker-limit" in everything(database, tmp_path)
    admin.post("/v1/erasures", json={"decision_id": declined.id})
    assert "marker-" not in everything(database, tmp_path)
    stub = admin.get(path).json()
    assert [each["reviewer"] for each in stub["reviews"]] == ["Ana", "Ben", "Cy"]
    assert (stub["final_decision"], figures()) == ("approve", ({}, 0))
    assert appeal(admin, declined).status_code == 410


@pytest.mark.parametrize("figure", [True, None, -1, "1,000", "1e3", "9" * 400, [1]])
def test_a_counter_offer_is_of_plain_figures_and_goes_with_an_approval(shared_server, figure):
    [approved] = log(shared_server.service, [Item(APPROVED)])
    client = shared_server.client("underwriter")
    refused = review(client, approved, offer={"limit": figure})
    assert (refused.status_code, refused.json()["errors"][0]["field"]) == (422, "offer.limit")
    assert review(client, approved, "decline", offer={"limit": 1}).status_code == 422
    assert review(client, approved, offer={"limit": "4500.50"}).json()["offer"] == {"limit": 4500.5}


@on_sqlite
def test_a_counter_offer_replaces_some_of_the_models_figures(server, database):
    offers = "offers: {limit: {formula: income * 10}, rate: {formula: amount / 100}}"
    publish(database, parse_text(LOAN.replace("format: 1", "format: 2") + offers))
    [approved] = log(server.service, [Item(APPROVED)], version=2)
    client, path = server.client("admin"), f"/v1/decisions/{approved.id}"
    assert client.get(path).json()["final_offer"] == {"limit": 1900, "rate": 8}
    assert "`limit`, `rate`" in review(client, approved, offer={"limt": 500}).text
    review(client, approved, offer={"limit": 500})
    stored = client.get(path).json()
    assert (stored["offer"]["limit"], stored["final_offer"]) == (1900, {"limit": 500, "rate": 8})
    assert client.post(f"{path}/replay").json()["identical"]
