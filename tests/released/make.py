"""Keep what a release makes, for every later one to open. Never change a kept folder.

Usage: python -m tests.released.make EMPTY_POSTGRESQL_URL
"""

import gzip
import json
import re
import subprocess
import sys
import tempfile
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

import scorewright
from scorewright.neural.options import NetworkOptions
from scorewright.scoring.result import DECISIONS
from scorewright_service.demo import example
from scorewright_service.settings import Settings
from scorewright_service.store.database import open_database
from scorewright_service.usecases.publishing import publish
from tests.released import methods
from tests.service.harness import Server

FOLDER = Path(__file__).with_name(version("scorewright"))
MODEL = "/v1/models/demo-loan"


def use(database_url, model, applications):
    """Go through the service's main jobs, and return its answers to a few requests for reading."""
    with open_database(database_url) as database:
        publish(database, model.document)
    server = Server(Settings(database_url=database_url, database_timeout=20))
    ann, bob = server.client("admin", "ann"), server.client("admin", "bob")

    def etag():
        return {"If-Match": ann.get(f"{MODEL}/draft").headers["etag"]}

    def item(number):
        protected = {"sex": "fm"[number % 2]}
        return {
            "application": applications[number],
            "reference": f"A-{number}",
            "protected": protected,
            "metadata": {"branch": number % 3},
        }

    def score(first, last):
        items = [item(n) for n in range(first, last)]
        headers = {"Idempotency-Key": f"from-{first}"}
        answer = ann.post(f"{MODEL}/score/batch", json={"items": items}, headers=headers)
        return [result["decision_id"] for result in answer.json()["results"]]

    ids = score(0, 40)
    rule = {"rule": "IF records IS yes OR job IS part_time THEN history IS poor"}
    answers = [
        ann.put(f"{MODEL}/draft/rules/past-arrears", json=rule, headers=etag()),
        ann.post(f"{MODEL}/versions", json={"comment": "Stricter"}, headers=etag()),
        bob.post(f"{MODEL}/versions/2/approval"),
        bob.put(f"{MODEL}/active", json={"version": 2}),
    ]
    ids += score(40, 80)
    answers.append(bob.put(f"{MODEL}/suspension", json={"comment": "A bureau outage"}))
    ids += score(80, 83)
    answers.append(bob.delete(f"{MODEL}/suspension"))
    for number in (83, 84):
        headers = {"Idempotency-Key": f"A-{number}"}
        ids.append(
            ann.post(f"{MODEL}/score", json=item(number), headers=headers).json()["decision_id"]
        )

    decided = {id: ann.get(f"/v1/decisions/{id}").json()["decision"] for id in ids}
    approved, referred, declined = ([id for id in ids if decided[id] == each] for each in DECISIONS)
    reviews = {approved[0]: "decline", declined[0]: "approve"}
    reviews |= {referred[0]: "approve", referred[1]: "decline", referred[2]: "approve"}
    for id, decision in reviews.items():
        body = {"decision": decision, "reason": "Seen the payslips"}
        answers.append(bob.post(f"/v1/decisions/{id}/review", json=body))
    appeal = {"decision": "approve", "reason": "A guarantor", "offer": {"limit": 900, "rate": 25}}
    answers.append(ann.post(f"/v1/decisions/{referred[1]}/appeal", json=appeal))
    today = datetime.now(UTC).date().isoformat()
    loans = [*approved[1:12], referred[0], referred[2], declined[0], declined[1]]
    for number, id in enumerate([*loans, loans[0]]):  # The last corrects the first.
        outcome = {"defaulted": number % 4 == 3, "observed_on": today}
        answers.append(ann.put(f"/v1/decisions/{id}/outcome", json=outcome))
    answers += [
        ann.post(
            "/v1/holds", json={"reference": f"A-{ids.index(approved[2])}", "reason": "A dispute"}
        ),
        ann.post("/v1/erasures", json={"reference": f"A-{ids.index(referred[2])}"}),
        ann.post("/v1/erasures", json={"reference": "A-84"}),
        ann.post("/v1/datasets?name=tiny", content=b"income,bad\n1,0\n2,1\n"),
        ann.post("/v1/datasets/from-log", json={"model": "demo-loan"}),
    ]
    for answer in answers:
        answer.raise_for_status()
    paths = ["/v1/decisions", "/v1/history", "/v1/holds", "/v1/datasets", "/v1/review-queue"]
    paths += [MODEL, f"{MODEL}/versions", f"{MODEL}/draft/rules/past-arrears"]
    paths += [f"/v1/decisions/{loans[0]}/outcomes", "/v1/events"]
    read = {path: ann.get(path).raise_for_status().json() for path in paths}
    server.stop()
    return read


def scored(model, applications):
    return [[each, model.score(each).to_dict()] for each in applications]


def keep(name, content):
    (FOLDER / f"{name}.gz").write_bytes(gzip.compress(content, mtime=0))


def main(postgresql_url):
    FOLDER.mkdir()
    training, held_out = example.split_applications()
    small = NetworkOptions(hidden=(8, 4), folds=2)
    base = scorewright.load(example.RULES)
    model = scorewright.train(training, example.OUTCOME, base=base, network=small)
    model.save(FOLDER / "model.yaml")
    applications = held_out.select(list(example.APPLICATION)).head(200).to_dicts()
    keep("scored.json", json.dumps(scored(model, applications)).encode())
    cases = {
        name: [document, scored(scorewright.load(document), rows)]
        for name, (document, rows) in methods.cases().items()
    }
    keep("methods.json", json.dumps(cases).encode())

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "scorewright.db")
        keep("sqlite.json", json.dumps(use(f"sqlite:///{path}", model, applications)).encode())
        assert not path.with_name("scorewright.db-wal").exists()
        keep("sqlite.db", path.read_bytes())

    keep("postgresql.json", json.dumps(use(postgresql_url, model, applications)).encode())
    dump = subprocess.check_output(["pg_dump", "--no-owner", "--inserts", postgresql_url])
    # Without its schema's name and psql's own commands, it loads into any schema over any client.
    dump = re.sub(rb"(?m)^(\\|SELECT pg_catalog.set_config).*$|\bpublic\.", b"", dump)
    keep("postgresql.sql", dump)


if __name__ == "__main__":
    main(sys.argv[1])
