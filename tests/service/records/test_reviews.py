from concurrent.futures import ThreadPoolExecutor

from scorewright_service.runtime.submission import Item
from tests.service.records.logbook import APPROVED, REFERRED, log


def review(client, decision, verdict="approve", reason="Payslips seen"):
    body = {"decision": verdict, "reason": reason}
    return client.post(f"/v1/decisions/{decision.id}/review", json=body)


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
