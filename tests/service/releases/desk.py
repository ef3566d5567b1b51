"""The people of a bank, and the steps that they take with one model."""

import numpy as np

from scorewright_service.store.schema import now
from scorewright_service.usecases.publishing import publish
from tests.service.harness import APPLICATION, eventually, loan

STRICTER = "IF income IS high THEN risk IS high"
CONFLICTING = "IF income IS high THEN risk IS medium"


class People:
    def __init__(self, server):
        self.server = server
        self.database = server.service.database
        self.ann, self.bob, self.cy = (server.client("admin", n) for n in ("ann", "bob", "cy"))


def ok(response, status=200):
    assert response.status_code == status, response.text
    return response.json() if response.content else None


def applicants(rows, seed=0):
    """Applications to `loan`, each with whether it defaulted, as the poorer more often do."""
    random = np.random.default_rng(seed)
    for _ in range(rows):
        income, amount = int(random.integers(20, 260)), int(random.integers(1500, 12000))
        application = {"income": income, "amount": amount, "home": ("owner", "rent")[amount % 2]}
        yield application, bool(random.random() < 0.7 - income / 400)


def loan_book(rows):
    lines = [f"{a['income']},{a['amount']},{a['home']},{int(bad)}" for a, bad in applicants(rows)]
    return "\n".join(["income,amount,home,bad", *lines, ""])


class Desk:
    """Publishes the model as version 1. Ann takes each step, unless another is named."""

    def __init__(self, people, name="loan"):
        self.ann, self.bob, self.cy = people.ann, people.bob, people.cy
        self.server, self.database = people.server, people.database
        self.name, self.url = name, f"/v1/models/{name}"
        self.publish(600)

    def publish(self, points):
        return publish(self.database, loan(points).replace(name=self.name))

    def get(self, path):
        return ok(self.ann.get(self.url + path))

    def current(self):
        return {"If-Match": self.ann.get(f"{self.url}/draft").headers["etag"]}

    def send(self, method, path, body=None, by=None):
        return (by or self.ann).request(method, self.url + path, json=body, headers=self.current())

    def edit(self, rule=STRICTER, id="comfortable", by=None):
        response = self.send("PUT", f"/draft/rules/{id}", {"rule": rule}, by)
        assert response.is_success, response.text

    def freeze(self, by=None):
        return ok(self.send("POST", "/versions", {"comment": "why"}, by), 201)

    def approve(self, number, by):
        return by.post(f"{self.url}/versions/{number}/approval")

    def activate(self, number):
        return self.ann.put(f"{self.url}/active", json={"version": number})

    def release(self):
        number = self.freeze()["version"]
        ok(self.approve(number, self.bob))
        ok(self.activate(number))

    def score(self, **changes):
        return ok(self.ann.post(f"{self.url}/score", json={"application": APPLICATION | changes}))

    def score_all(self, applications):
        items = [{"application": application} for application in applications]
        return ok(self.ann.post(f"{self.url}/score/batch", json={"items": items}))["results"]

    def record_outcome(self, result, defaulted):
        """Of a loan that was granted, on review if need be."""
        if result["decision"] != "approve":
            review = {"decision": "approve", "reason": "Seen"}
            path = f"/v1/decisions/{result['decision_id']}/review"
            assert self.ann.post(path, json=review).is_success
        body = {"defaulted": defaulted, "observed_on": now().date().isoformat()}
        response = self.ann.put(f"/v1/decisions/{result['decision_id']}/outcome", json=body)
        assert response.is_success, response.text

    def upload(self, rows=400):
        return ok(self.ann.post("/v1/datasets", content=loan_book(rows)), 201)["id"]

    def start(self, kind, by=None, **request):
        request = request if "dataset" in request else {"dataset": self.upload(), "target": "bad"}
        response = (by or self.ann).post(f"{self.url}/jobs", json={"kind": kind, **request})
        return ok(response, 201)["id"]

    def job(self, id):
        return ok(self.ann.get(f"/v1/jobs/{id}"))

    def ended(self, id):
        eventually(lambda: self.job(id)["finished_at"], seconds=300)
        return self.job(id)

    def actions(self):
        return [(each["actor"], each["action"]) for each in self.get("/history")["items"][::-1]]
