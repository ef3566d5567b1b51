import json
import re
import shutil
import subprocess
from contextlib import contextmanager
from itertools import islice

import pytest

from scorewright_service.demo.example import split_applications
from tests.service.console.visitor import sign_in
from tests.service.harness import COMMAND, environment, http_client


@contextmanager
def demo(folder):
    """Yields the `curl` line that it prints, and the two keys to sign in with."""
    command = [COMMAND, "demo", "--port", "0"]
    with subprocess.Popen(
        command, cwd=folder, env=environment(""), stdout=subprocess.PIPE, text=True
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
        assert len(client.get("/v1/datasets").json()["items"]) == 2
    _, held_out = split_applications()
    assert found["volumes"]["decisions"] == len(held_out) + 1
    assert found["outcomes"]["loans"] == len(held_out)
    assert found["outcomes"]["defaults"] == (held_out["status"] == "bad").sum()


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
def test_the_printed_curl_gets_a_decision_that_outlives_a_restart(tmp_path):
    with demo(tmp_path) as (curl, _):
        answer = json.loads(subprocess.check_output(curl, shell=True))
    assert answer["decision"] in ("approve", "refer", "decline")
    wanted = ("score", "probability_of_default", "match_index", "fired_rules", "reasons")
    assert all(answer[field] for field in (*wanted, "neural_score", "calibrated"))

    with demo(tmp_path) as (again, keys):
        url, key = re.search(r"http://[^/]+", again)[0], re.search(r"sw_\w+", curl)[0]
        with http_client(url, key) as client:
            stored = client.get(f"/v1/decisions/{answer['decision_id']}").json()
        check_console(url, keys)
        repeated = json.loads(subprocess.check_output(again, shell=True))
    assert stored.items() >= answer.items()
    assert repeated == answer | {"decision_id": repeated["decision_id"]}
