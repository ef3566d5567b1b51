"""Each stated limit at its default, on a real process: a clear refusal, and scoring goes on."""

import io
import json
import zipfile

import psutil
import pytest
import xlsxwriter

from scorewright.document.network import MAX_UNITS
from scorewright.document.sections import MAX_RULES
from scorewright.tables.sheet_formats import MAX_UNPACKED_BYTES
from scorewright_service.access import Role
from scorewright_service.settings import Settings
from tests.service.faults.rig import Request, logged, prepare, replica
from tests.service.harness import BATCH, LOAN, SCORE, item, loan

pytestmark = pytest.mark.slow

LIMITS = Settings()
MODELS, DATASETS = "/v1/models", "/v1/datasets"


def document(**sections):
    return json.dumps(loan().to_data() | {"name": "other", **sections})


def filled(start, repeated, end, size=LIMITS.max_body_bytes):
    return start + repeated * ((size - len(start + end)) // len(repeated)) + end


def too_many_rules():
    rule = "IF income IS low THEN risk IS high"
    return document(rules={f"r{number}": rule for number in range(MAX_RULES + 1)})


def nested_rule():
    return document(rules={"r": f"IF {'(' * 999}income IS low{')' * 999} THEN risk IS high"})


def multiplying_aliases():
    levels = (f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 12))
    return "\n".join([LOAN, "a0: &a0 x", *levels])


def huge_network():
    layers = [
        {"units": units, "activation": "relu", "weights": "", "biases": ""}
        for units in (*[MAX_UNITS] * 6, 1)
    ]
    inputs = {"income": {"type": "number", "corners": [0, 1]}}
    return document(network={"inputs": inputs, "members": 1, "layers": layers})


def swelling_workbook():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as workbook:
        workbook.add_worksheet().write_column(0, 0, ["income", 1])
    with (
        zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/worksheets/sheet2.xml", "w") as sheet,
    ):
        for _ in range(MAX_UNPACKED_BYTES // 10**6 + 1):
            sheet.write(b" " * 10**6)
    return file.getvalue()


PAST_A_LIMIT = {
    "batch": (BATCH, lambda: json.dumps({"items": [item()] * 10_001}), 413, "10000 items"),
    "values in an item": (SCORE, lambda: filled("[", "[],", "1]", 2**18), 413, "values"),
    "values in a batch": (BATCH, lambda: filled('{"items":[', "[],", "1]}"), 413, "values"),
    "values in a body": ("/v1/erasures", lambda: filled("[", "{},", "1]"), 413, "values"),
    "values in JSON": (MODELS, lambda: filled("[", "[],", "1]"), 422, "values"),
    "values in YAML": (MODELS, lambda: filled("", "- - - - 1\n", ""), 422, "values"),
    "nested JSON": (SCORE, lambda: "[" * 40 + "]" * 40, 400, "32 levels"),
    "nested YAML": (MODELS, lambda: "a: " + "[" * 999 + "]" * 999, 422, "nested more than"),
    "nested rule": (MODELS, nested_rule, 422, "32"),
    "rules": (MODELS, too_many_rules, 422, str(MAX_RULES)),
    "aliases": (MODELS, multiplying_aliases, 422, "aliases"),
    "network": (MODELS, huge_network, 422, "4000000 weights"),
    "unpacked workbook": (DATASETS, swelling_workbook, 422, "unpacks"),
}


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def served(request, tmp_path_factory):
    url = f"sqlite:///{tmp_path_factory.mktemp('limits')}/s.db"
    if request.param == "postgresql":
        url = request.getfixturevalue("cluster").new_database()
    key = prepare(url, Role.ADMIN)
    with replica(url) as server:
        yield server, key


def post(served, path, body=None, **headers):
    server, key = served
    return server.ask("POST", path, body, {"Authorization": f"Bearer {key}", **headers})


@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_past_a_limit(served, limit):
    server, key = served
    path, make_body, status, cause = PAST_A_LIMIT[limit]
    reply = post(served, path, make_body())
    assert reply.status == status, reply.body[:300]
    assert cause in json.loads(reply.body)["detail"].replace(",", "")
    assert server.send(key, Request.new()).status == 200
    assert psutil.Process(server.process.pid).memory_info().rss < 400e6


@pytest.mark.parametrize(
    ("path", "limit"),
    [
        (SCORE, LIMITS.max_application_bytes),
        (BATCH, LIMITS.max_body_bytes),
        (MODELS, LIMITS.max_body_bytes),
        (DATASETS, LIMITS.max_upload_bytes),
    ],
)
def test_a_body_that_declares_too_much_is_refused_before_it_is_sent(served, path, limit):
    reply = post(served, path, **{"Content-Length": limit + 1})
    assert reply.status == 413
    assert str(limit) in json.loads(reply.body)["detail"].replace(",", "")


def test_a_key_past_its_rate_is_refused_and_nothing_is_decided_for_it(database_url, monkeypatch):
    monkeypatch.setenv("SCOREWRIGHT_MAX_REQUESTS_PER_SECOND", "2")
    hasty, other = prepare(database_url), prepare(database_url)
    with replica(database_url) as server:
        replies = [server.send(hasty, Request.new()) for _ in range(30)]
        assert server.send(other, Request.new()).status == 200
    assert {(reply.status, reply.retry_after) for reply in replies} == {(200, None), (429, "1")}
    assert len(logged(database_url)) == 1 + sum(reply.status == 200 for reply in replies)
