"""The walk-through of docs/releasing.md, run as it is written."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.service.harness import COMMAND, environment

PAGE = Path(__file__).parents[3] / "docs" / "releasing.md"


@pytest.mark.skipif(not all(map(shutil.which, ("bash", "curl", "jq"))), reason="needs curl and jq")
def test_the_walk_through_prints_what_the_page_says(start_server, database_url, tmp_path):
    section = PAGE.read_text("utf-8").split("\n## A walk-through\n")[1].split("\n## ")[0]
    script = "\n".join(re.findall(r"```sh\n(.*?)```", section, re.DOTALL))
    expected = re.findall(r"^#> (.*)$", script, re.MULTILINE)
    variables = environment(database_url) | {
        "PATH": f"{COMMAND.parent}{os.pathsep}{os.environ['PATH']}",
        "URL": start_server().url,
        "no_proxy": "127.0.0.1",
    }
    command = ["bash", "-euo", "pipefail", "-c", script]
    done = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True)
    assert (done.stdout.splitlines(), done.returncode) == (expected, 0), done.stderr
    assert expected[-1] == "identical"
