"""A client that openapi-python-client makes from our OpenAPI document."""

import inspect
import io
import os
import re
import subprocess
import sys
from importlib import import_module

import pytest

from tests.installing import install
from tests.service.harness import APPLICATION
from tests.service.releases.desk import Desk, People, applicants, loan_book, ok


def operations_of(document):
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            yield f"{method.upper()} {path}", operation


def titles_in(part):
    if isinstance(part, dict):
        own = [part["title"]] if isinstance(part.get("title"), str) else []
        return own + titles_in(list(part.values()))
    return [title for each in part for title in titles_in(each)] if isinstance(part, list) else []


def test_the_document_holds_nothing_that_the_generator_would_drop(scorer):
    document = scorer.get("/openapi.json").json()
    titles = titles_in([document["paths"], document["components"]])
    assert len(titles) == len(set(titles)) > 0
    for route, operation in operations_of(document):
        taken = operation.get("requestBody", {}).get("content", {})
        assert taken.keys() <= {"application/json", "application/octet-stream"}, route
        for status, response in operation["responses"].items():
            assert status == "204" or "content" in response, route
            assert all("schema" in media for media in response.get("content", {}).values()), route


@pytest.fixture
def desk(start_server):
    return Desk(People(start_server()))


@pytest.fixture
def modules(desk, tmp_path, monkeypatch):
    """The generated module of each route."""
    # Its own environment, since it needs older releases of httpx and Typer than we pin.
    commands = install(tmp_path / "generator", "openapi-python-client==0.29.1")
    answer = desk.ann.get("/openapi.json")
    (tmp_path / "openapi.json").write_bytes(answer.content)
    options = "--path openapi.json --meta none --output-path generated --fail-on-warning"
    done = subprocess.run(
        [commands / "openapi-python-client", "generate", *options.split()],
        cwd=tmp_path,
        env=os.environ | {"PATH": str(commands)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    monkeypatch.syspath_prepend(tmp_path)
    found = {}
    for route, operation in operations_of(answer.json()):
        [file] = tmp_path.glob(
            f"generated/api/*/{re.sub('_+', '_', operation['operationId']).strip('_')}.py"
        )
        found[route] = import_module(f"generated.api.{file.parent.name}.{file.stem}")
        source = inspect.getsource(found[route])
        for status in operation["responses"].keys() - {"204"}:
            assert f"status_code == {status}:" in source, route
            assert f"response_{status} = cast(Any, None)" not in source, route
    yield found
    for name in [name for name in sys.modules if name.partition(".")[0] == "generated"]:
        del sys.modules[name]


@pytest.mark.slow
@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_the_generator_warns_of_nothing_and_its_client_reads_the_answers(desk, modules):
    from generated import Client, models
    from generated.types import File

    client = Client(desk.server.url, raise_on_unexpected_status=True).set_httpx_client(desk.ann)

    def call(route, **arguments):
        answer = modules[route].sync_detailed(client=client, **arguments)
        assert answer.status_code < 300, (route, answer.content)
        assert answer.parsed is not None, route
        return answer.parsed

    def file(text):
        return File(io.BytesIO(text.encode()))

    model, name = "/v1/models/{name}", desk.name
    desk.score_all(application for application, _ in applicants(50))
    item = models.Item.from_dict({"application": APPLICATION, "reference": "A-1"})
    decision = call(f"POST {model}/score", name=name, body=item)
    desk.edit()
    number = desk.freeze()["version"]
    ok(desk.approve(number, desk.bob))
    dataset = call("POST /v1/datasets", body=file(loan_book(200)))

    assert call(f"POST {model}/draft/impact", name=name).before.approve > 0
    assert call(f"POST {model}/versions/{{n}}/impact", name=name, n=number).flipped > 0
    call(f"POST {model}/versions/{{n}}/shadow", name=name, n=number)
    report = call(f"POST {model}/report", name=name, target="bad", body=file(loan_book(200)))
    assert "<svg" in report
    assert decision.decision_id in call("GET /v1/decisions/export")
    assert "scorewright_decisions_total" in call("GET /metrics")

    one = "/v1/decisions/{id}"
    assert decision.decision == "approve"
    lower = models.Verdict.from_dict(
        {"decision": "approve", "reason": "a", "offer": {"limit": 500}}
    )
    reviewed = call(f"POST {one}/review", id=decision.decision_id, body=lower)
    assert reviewed.offer["limit"] == 500
    client.set_httpx_client(desk.bob)
    refusal = models.Verdict.from_dict({"decision": "decline", "reason": "b"})
    assert call(f"POST {one}/appeal", id=decision.decision_id, body=refusal).number == 2
    [overridden] = call("GET /v1/decisions", overridden=True).items
    assert (overridden.final_decision, overridden.final_offer) == ("decline", None)
    assert [each.number for each in overridden.reviews] == [1, 2]
    seen, feed = [], call("GET /v1/events", limit=2)
    while feed.items:
        seen += feed.items
        feed = call("GET /v1/events", limit=2, cursor=feed.next_cursor)
    assert [(each.type_, each.data["final_decision"]) for each in seen[-2:]] == [
        ("decision.reviewed", "approve"),
        ("decision.reviewed", "decline"),
    ]

    ids = {"decisions": decision.decision_id, "datasets": dataset.id}
    for route in modules:
        known = {"name": name, "n": number, "id": ids.get(route.partition("/v1/")[2].split("/")[0])}
        known["column"] = "bad"
        taken = inspect.signature(modules[route].sync_detailed).parameters
        wanted = [
            key for key, each in taken.items() if each.default is each.empty and key != "client"
        ]
        if route.startswith("GET") and all(known.get(each) for each in wanted):
            call(route, **{each: known[each] for each in wanted})

    body = inspect.signature(modules["POST /v1/erasures"].sync).parameters["body"].annotation
    assert call("POST /v1/erasures", body=body.from_dict({"reference": "A-1"})).erased == 1
