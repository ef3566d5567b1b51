"""Requests generated from the OpenAPI document get no 500 and no undocumented answer."""

import subprocess

import pytest

from scorewright_service.access import Role
from tests.service.faults.rig import prepare, replica
from tests.service.harness import COMMAND, SCORE, http_client, item
from tests.service.releases.desk import loan_book

CHECKS = (
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
    "ignored_auth",
)


def existing_things(client):
    """Settings that name a real model, decision and so on, to get past the routes' 404."""
    scored = client.post(SCORE, json=item() | {"reference": "a"}).json()
    dataset = client.post("/v1/datasets", content=loan_book(200)).json()
    job = {"kind": "recalibrate", "dataset": dataset["id"], "target": "bad"}
    ids = {
        "/v1/decisions/": scored["decision_id"],
        "/v1/datasets/": dataset["id"],
        "/v1/jobs/": client.post("/v1/models/loan/jobs", json=job).json()["id"],
        "/draft/rules/": "ordinary",
    }
    etag = client.get("/v1/models/loan/draft").headers["etag"]
    return "\n".join(
        [
            f"[parameters]\n'path.name' = 'loan'\n'path.n' = 1\n'header.if-match' = '{etag}'",
            "'path.input' = 'income'\n'path.term' = 'low'",
            *(
                f"[[operations]]\ninclude-path-regex = '{path}'\nparameters.'path.id' = '{id}'"
                for path, id in ids.items()
            ),
        ]
    )


@pytest.mark.slow
@pytest.mark.parametrize("things", ["made up", "existing"])
def test_the_whole_api(database_url, tmp_path, things):
    key = prepare(database_url, Role.ADMIN)
    with replica(database_url) as server, http_client(server.url, key) as client:
        settings = existing_things(client) if things == "existing" else ""
        (tmp_path / "schemathesis.toml").write_text(settings)
        command = [COMMAND.with_name("schemathesis"), "run", f"{server.url}/openapi.json"]
        command += ["--header", f"Authorization: Bearer {key}", "--checks", ",".join(CHECKS)]
        command += ["--max-examples", "25", "--seed", "0", "--request-timeout", "120"]
        command += ["--suppress-health-check", "all", "--phases", "coverage,fuzzing"]
        run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    errors = [line for line in server.log if '"level":"error"' in line]
    assert (run.returncode, errors) == (0, []), run.stdout + run.stderr
