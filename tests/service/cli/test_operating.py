"""`keys`, `publish` and `serve`."""

import json
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection

import pytest

from scorewright.errors import ScorewrightError
from scorewright_service.access import Role
from scorewright_service.api.server import listen
from scorewright_service.store import decisions, seals
from scorewright_service.store.database import open_database
from scorewright_service.usecases.keys import create_key
from scorewright_service.usecases.publishing import publish
from tests.service.harness import (
    COMMAND,
    LOAN,
    SCORE,
    environment,
    eventually,
    http_client,
    item,
    loan,
    operate,
    server_process,
)


def run(database_url, *arguments):
    return subprocess.run(
        [COMMAND, *arguments], env=environment(database_url), capture_output=True, text=True
    )


def refuses_connections(address):
    with socket.socket() as probe:
        return probe.connect_ex(address) != 0


def test_the_version_is_the_release_that_decisions_record():
    shown = run("", "--version")
    assert (shown.returncode, shown.stdout) == (0, f"scorewright {decisions.RELEASE}\n")


def test_a_decision_outlives_a_kill_and_sigterm_finishes_what_is_in_flight(database_url, tmp_path):
    (tmp_path / "loan.yaml").write_text(LOAN)
    published = operate(database_url, "publish", tmp_path / "loan.yaml")
    assert published.stdout == "loan version 1 is active\n", published.stderr
    with open_database(database_url) as database:
        key = create_key(database, "origination", Role.SCORER)
    retry = {"Idempotency-Key": "k"}

    with server_process(database_url) as (process, url), http_client(url, key) as client:
        assert url.startswith("http://127.0.0.1:")
        answer = client.post(SCORE, json=item(), headers=retry)
        process.kill()

    quiet = server_process(database_url, "--no-log-requests")
    with quiet as (process, url), http_client(url, key) as client:
        logged = client.get(f"/v1/decisions/{answer.json()['decision_id']}")
        assert logged.content.startswith(answer.content[:-1])

        address, body = (client.base_url.host, client.base_url.port), json.dumps(item()).encode()
        slow = HTTPConnection(*address)
        headers = {"Authorization": f"Bearer {key}", "Content-Length": len(body)}
        slow.request("POST", SCORE, body[:5], headers)
        assert client.post(SCORE, json=item(), headers=retry).content == answer.content
        process.terminate()
        eventually(lambda: refuses_connections(address))
        slow.send(body[5:])
        with slow.getresponse() as response:
            assert json.load(response)["decision"] == "approve"
        slow.close()
        assert process.wait() == 0
        messages = [json.loads(line)["message"] for line in process.stderr]
    with open_database(database_url) as database:
        latest, waiting = database.read(seals.latest), database.read(seals.has_backlog)
    assert all(message.startswith("seal ") for message in messages)
    assert (messages[-1], waiting) == (f"seal {latest.number} is {latest.hash}", False)


def test_four_processes_migrate_together_and_print_only_their_keys(database_url):
    def create(name):
        return run(database_url, "keys", "create", name, "--role", "auditor")

    with ThreadPoolExecutor(4) as threads:
        results = list(threads.map(create, "abcd"))
    assert [(each.returncode, each.stderr) for each in results] == [(0, "")] * 4
    assert all(len(each.stdout.split()) == 1 and each.stdout.startswith("sw_") for each in results)


def test_keys_are_listed_and_revoked(tmp_path):
    url = f"sqlite:///{tmp_path}/s.db"
    with open_database(url) as database:
        key = create_key(database, "ann", Role.EDITOR)
    assert "(ann, editor)" in operate(url, "keys", "revoke", "ann").stdout
    listing = operate(url, "keys", "list").stdout
    assert listing.splitlines()[1].split()[1:3] == ["ann", "editor"]
    assert listing.endswith("Z\n")
    assert key not in listing


def test_a_faulty_model_file_exits_with_2_and_its_place(tmp_path):
    (tmp_path / "loan.yaml").write_text(LOAN.replace("amount > 15000", "amount > 15000 euros"))
    result = run(f"sqlite:///{tmp_path}/s.db", "publish", tmp_path / "loan.yaml")
    assert result.returncode == 2
    assert "over-limit" in result.stderr
    assert "column" in result.stderr


def test_a_port_in_use_is_named():
    with listen("127.0.0.1", 0) as taken, pytest.raises(ScorewrightError, match="already in use"):
        listen(*taken.getsockname())


@pytest.mark.slow
def test_several_workers_need_postgresql(database, database_url):
    if database.is_sqlite:
        refused = run(database_url, "serve", "--port", "0", "--workers", "2")
        assert (refused.returncode, "PostgreSQL" in refused.stderr) == (2, True)
        return
    publish(database, loan())
    key = create_key(database, "origination", Role.SCORER)
    with server_process(database_url, "--workers", "2") as (process, url):
        with http_client(url, key) as client:
            assert client.post(SCORE, json=item()).status_code == 200
        process.terminate()
        assert process.wait() == 0
