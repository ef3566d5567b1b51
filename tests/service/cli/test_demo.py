import json
import re
import shutil
import subprocess
from contextlib import contextmanager

import pytest

from tests.service.harness import COMMAND, environment, http_client


@contextmanager
def demo(folder):
    """Yields the `curl` line that it prints."""
    command = [COMMAND, "demo", "--port", "0"]
    with subprocess.Popen(
        command, cwd=folder, env=environment(""), stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            yield next(line for line in process.stdout if line.startswith("curl "))
        finally:
            process.terminate()


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
def test_the_printed_curl_gets_a_decision_that_outlives_a_restart(tmp_path):
    with demo(tmp_path) as curl:
        answer = json.loads(subprocess.check_output(curl, shell=True))
    assert answer["decision"] in ("approve", "refer", "decline")
    wanted = ("score", "probability_of_default", "match_index", "fired_rules", "reasons")
    assert all(answer[field] for field in (*wanted, "neural_score", "calibrated"))

    with demo(tmp_path) as again:
        url, key = re.search(r"http://[^/]+", again)[0], re.search(r"sw_\w+", curl)[0]
        with http_client(url, key) as client:
            stored = client.get(f"/v1/decisions/{answer['decision_id']}").json()
        repeated = json.loads(subprocess.check_output(again, shell=True))
    assert stored.items() >= answer.items()
    assert repeated == answer | {"decision_id": repeated["decision_id"]}
