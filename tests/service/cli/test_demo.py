import gzip
import json
import re
import shutil
import subprocess
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from unittest.mock import patch

import pytest

from scorewright_service.access import Role
from scorewright_service.demo.example import split_applications
from scorewright_service.store import history
from scorewright_service.store.backup import copy_database
from scorewright_service.store.database import open_database
from scorewright_service.usecases.keys import create_key
from scorewright_service.usecases.publishing import publish
from tests.service.console.visitor import sign_in
from tests.service.harness import COMMAND, LOAN, count, environment, http_client, loan, operate


@contextmanager
def demo(folder, database_url=""):
    """Yields the `curl` line that it prints, and the two keys to sign in with."""
    command = [COMMAND, "demo", "--port", "0"]
    with subprocess.Popen(
        command, cwd=folder, env=environment(database_url), stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            curl, *keys = islice((line for line in process.stdout if "sw_" in line), 3)
            assert curl.startswith("curl ")
            yield curl, [key.strip() for key in keys]
        finally:
            process.terminate()


def check_console(url, keys):
    """Two people can sign in, and the held-out rows are there once, with their real outcomes."""
    for key, person in zip(keys, ("demo-officer", "demo-approver"), strict=True):
        with http_client(url) as client:
            sign_in(client, key)
            assert person in client.get("/").text
    with http_client(url, keys[0]) as client:
        found = client.get("/v1/models/demo-loan/monitoring").json()
        waiting = client.get("/v1/review-queue?limit=1000").json()["items"]
        assert len(client.get("/v1/datasets").json()["items"]) == 2
    _, held_out = split_applications()
    assert found["volumes"]["decisions"] == len(held_out) + 1
    granted, apart = found["outcomes"], found["never_granted"]
    assert min(granted["loans"], apart["outcomes"]) > 0
    assert {each.get("outcome") for each in waiting} == {None}
    referred = {each.get("reference") for each in waiting}
    settled = [s for n, s in enumerate(held_out["status"], 1) if f"demo-{n:04}" not in referred]
    assert granted["loans"] + apart["outcomes"] == len(settled)
    assert granted["defaults"] + apart["defaults"] == settled.count("bad")


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
def test_the_printed_curl_gets_a_decision_that_outlives_a_restart(tmp_path):
    real = tmp_path / "scorewright.db"
    with open_database(f"sqlite:///{real}") as database:
        publish(database, loan())
    untouched = real.read_bytes()
    with demo(tmp_path) as (curl, keys):
        assert real.read_bytes() == untouched
        with http_client(re.search(r"http://[^/]+", curl)[0], keys[0]) as officer:
            officer.post("/v1/models", content=LOAN).raise_for_status()  # still the demo's own
        answer = json.loads(subprocess.check_output(curl, shell=True))
    assert answer["decision"] in ("approve", "refer", "decline")
    wanted = ("score", "probability_of_default", "match_index", "fired_rules", "reasons")
    assert all(answer[field] for field in (*wanted, "neural_score", "calibrated"))
    assert (answer["grade"], answer["offer"]) == ("D", {"limit": 1500, "rate": 29.9})

    with demo(tmp_path, "sqlite:///scorewright-demo.db") as (again, keys):
        url, key = re.search(r"http://[^/]+", again)[0], re.search(r"sw_\w+", curl)[0]
        with http_client(url, key) as client:
            stored = client.get(f"/v1/decisions/{answer['decision_id']}").json()
        check_console(url, keys)
        repeated = json.loads(subprocess.check_output(again, shell=True))
    assert stored.items() >= answer.items()
    assert repeated == answer | {"decision_id": repeated["decision_id"]}


def refusal(database_url):
    with patch("scorewright_service.api.server.serve"):  # or a mistake here would never end
        done = operate(database_url, "demo", "--port", "0")
    assert (done.returncode, done.stderr[:7]) == (2, "error: ")
    return done.stderr


@pytest.mark.parametrize("name", ["ann", "loan", "demo-loan"])
def test_a_database_with_anyone_elses_key_or_model_is_refused(database, database_url, name):
    if name == "ann":
        create_key(database, name, Role.SCORER)
    else:
        publish(database, loan().replace(name=name))
    entries = count(database, history.table)
    assert f"`{name}`" in refusal(database_url)
    assert count(database, history.table) == entries


def test_a_refused_database_is_not_even_upgraded(tmp_path):
    kept = Path(__file__).parents[2] / "released/0.1.0/sqlite.db.gz"
    old, backup = tmp_path / "old.db", tmp_path / "backup.db"
    old.write_bytes(gzip.decompress(kept.read_bytes()))
    copy_database(old, backup)
    for path in (old, backup):
        before = path.read_bytes()
        assert "`ann`" in refusal(f"sqlite:///{path}")
        assert path.read_bytes() == before
