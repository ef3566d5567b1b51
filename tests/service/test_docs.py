"""The manual's examples, run as they are written. The release walk-through has its own test."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import polars as pl
import pytest
import yaml

import scorewright
from scorewright_service.demo import example
from tests.service.harness import COMMAND, environment

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    text = (ROOT / page).read_text("utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)$", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def run_python(page, **names):
    for block in blocks(page, "python"):
        exec(block, names)
    return names


def run_shell(script, database_url=""):
    path = f"{COMMAND.parent}{os.pathsep}{os.environ['PATH']}"
    variables = environment(database_url) | {"PATH": path, "no_proxy": "127.0.0.1"}
    script = script.replace("curl ", "curl -sS --fail-with-body ")
    done = subprocess.run(["bash", "-euc", script], env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A reader's folder, with the example model saved as its page says."""
    monkeypatch.chdir(tmp_path)
    Path("loan.yaml").write_text(blocks("docs/model-file.md", "yaml")[0], "utf-8")
    return tmp_path


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page)):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_example_model_scores_an_application_and_a_workbook(folder):
    result = run_python("docs/decisions.md")["result"]
    book = {"income": [90], "amount": [800], "price": [1000], "home": ["rent"]}
    pl.DataFrame(book).write_excel("book.xlsx")
    assert result.reasons
    assert run_python("docs/tables.md")["scored"]["score"].to_list() == [result.score]


@pytest.mark.parametrize(
    ("page", "base"), [("docs/rules.md", "loan.yaml"), ("README.md", example.RULES)]
)
def test_the_sample_rules_and_settings_are_valid(folder, page, base):
    rules = blocks(page, "text")[0].splitlines()
    data = scorewright.load(base).document.to_data()
    data["rules"] = {f"rule-{number}": rule for number, rule in enumerate(rules)}
    for settings in blocks(page, "yaml"):
        data |= yaml.safe_load(settings)
    assert len(scorewright.load(data).document.rules) == len(rules)


def test_the_analysis_snippets(folder):
    active = scorewright.load("loan.yaml")
    draft = scorewright.load(active.document.to_data() | {"policy": {"approve_from": 999}})
    rows = [{"income": 60 + 2 * n, "amount": 800, "price": 1000, "home": "rent"} for n in range(60)]
    outcomes = 1.0 * (np.arange(len(rows)) % 4 == 0)
    names = {"model": active, "active": active, "draft": draft, "frame": pl.DataFrame(rows)}
    compared = run_python("docs/checks.md", outcomes=outcomes, **names)
    assert compared["impact"].before.approve > compared["impact"].after.approve == 0
    monitored = run_python("docs/validation.md", applications=rows, defaulted=outcomes, **names)
    assert monitored["found"].volumes.decisions == len(rows)


@pytest.mark.slow
def test_the_training_examples(folder):
    Path("service").symlink_to(ROOT / "service")
    run_shell(blocks("docs/training.md", "sh")[0])
    assert scorewright.load("loan.yaml").document.network
    assert run_python("docs/training.md")["model"].document.training.protected == example.PROTECTED
    assert np.isfinite(run_python("docs/network.md")["log_odds"]).all()


@pytest.mark.slow
@pytest.mark.skipif(not all(map(shutil.which, ("bash", "curl"))), reason="needs curl")
def test_the_first_decision_and_its_record(folder, start_server, database_url):
    Path("outcomes.csv").write_text("reference,defaulted,observed_on\nA-1042,yes,2026-10-31\n")
    script = "\n".join([*blocks("docs/service.md", "sh"), *blocks("docs/records.md", "sh")])
    printed = run_shell(script.replace("http://127.0.0.1:8000", start_server().url), database_url)
    for answer in ('"decision":"approve"', '"corrected":1', '"erased":1', "Erased 0 of"):
        assert answer in printed
