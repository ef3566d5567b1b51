import re

import pytest
from pydantic import BaseModel

from scorewright_service.access import Role, allow
from scorewright_service.api.routing import ROLES, Routes
from tests.service.harness import SCORE, item


def test_every_route_with_every_role_and_with_no_key(shared_server):
    clients = {role: shared_server.client(role) for role in Role}
    stranger = shared_server.client()
    paths = stranger.get("/openapi.json").json()["paths"]
    routes = [
        (method, re.sub(r"\{\w+\}", "1", path), operation[ROLES])
        for path, operations in paths.items()
        for method, operation in operations.items()
        if not path.startswith("/health/")
    ]
    assert ("post", "/v1/models/1/score", ["admin", "scorer"]) in routes
    for method, path, roles in routes:
        assert stranger.request(method, path, content="{").status_code == 401, path
        for role, client in clients.items():
            status = client.request(method, path, content="{").status_code
            assert status < 500, (path, role)
            assert (status == 403) == (role not in roles), (path, role)


@pytest.mark.parametrize("value", ["Bearer", "Bearer sw_" + "0" * 64, "Basic YTpi", "Bearer \xe9"])
def test_a_wrong_key(shared_server, value):
    headers = {"Authorization": value.encode("latin-1")}
    response = shared_server.client().post(SCORE, json=item(), headers=headers)
    assert (response.status_code, response.headers["www-authenticate"]) == (401, "Bearer")


def test_a_route_that_names_no_roles_cannot_be_added():
    with pytest.raises(KeyError, match=ROLES):
        Routes("/v1/open", "Open").router.get("")(lambda: None)


class Note(BaseModel):
    text: str


def test_pydantic_bodies_get_the_same_checks_and_failures_leak_nothing(start_server, caplog):
    routes = Routes("/v1/notes", "Notes")

    @routes.post("", "Add a note", allow())
    def add(note: Note) -> int:
        return int(note.text)

    server = start_server(max_body_bytes=100)
    server.app.include_router(routes.router)
    client = server.client("admin")
    assert client.post("/v1/notes", content='{"text": "7"}').json() == 7
    for body in ['{"text": "1", "text": "2"}', '{"text": NaN}', '{"text": "\\u0000"}', "{}"]:
        assert client.post("/v1/notes", content=body).json()["errors"][0]["field"] == "text"
    assert client.post("/v1/notes", json={"text": "1" * 100}).status_code == 413
    failure = client.post("/v1/notes", json={"text": "MARKER"})
    assert failure.json()["status"] == 500
    assert "ValueError" in caplog.text
    assert "MARKER" not in failure.text + caplog.text
