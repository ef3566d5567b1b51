"""Running the manual's examples as a reader would."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.service.harness import COMMAND, environment

ROOT = Path(__file__).parents[2]

needs_shell = pytest.mark.skipif(
    not all(map(shutil.which, ("bash", "curl", "jq"))), reason="needs bash, curl and jq"
)


def run_python(blocks, **names):
    for block in blocks:
        exec(block, names)
    return names


def run_shell(blocks, database_url="", url=""):
    """Run the blocks as one script against the server at `url`, and return what it prints."""
    path = f"{COMMAND.parent}{os.pathsep}{os.environ['PATH']}"
    variables = environment(database_url) | {"PATH": path, "URL": url, "no_proxy": "127.0.0.1"}
    script = "\n".join(blocks).replace("http://127.0.0.1:8000", url)
    script = script.replace("curl ", "curl -sS --fail-with-body ")
    command = ["bash", "-euo", "pipefail", "-c", script]
    done = subprocess.run(command, env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def shown_output(blocks):
    return re.findall(r"(?m)^#> (.*)$", "\n".join(blocks))


def control_system():
    """The reader's own scikit-fuzzy system, which the page on importing takes for granted."""
    from skfuzzy import control

    income, risk = control.Antecedent(range(201), "income"), control.Consequent(range(101), "risk")
    income.automf(names=["low", "fair", "high"])
    risk.automf(names=["low", "fair", "high"])
    return control.ControlSystem([control.Rule(income["low"], risk["high"])])
