"""The examples and Python names of 0.1.1's manual, which programs may have copied."""

import json
import pkgutil
from pathlib import Path

import numpy as np
import polars as pl
import pytest
import yaml

import scorewright
from scorewright_service.demo import example
from tests.models import ONE_OUTPUT
from tests.service.manual import (
    ROOT,
    control_system,
    needs_shell,
    run_python,
    run_shell,
    shown_output,
)

BLOCKS = json.loads((ROOT / "tests/released/0.1.1/examples.json").read_text("utf-8"))
NAMED_IN_PROSE = [
    "Model.application_schema",
    "Model.infer",
    "Model.score_many",
    "Result.to_dict",
    "analysis.and_only.and_only",
    "analysis.explanation.explain",
    "analysis.impact.Comparison.add_applications",
    "analysis.impact.Swaps",
    "analysis.remedies.what_would_change",
    "analysis.report.validation_report",
    "learning.recalibration.run_recalibration",
    "learning.training.run_training",
    "learning.tuning.run_tuning",
    "neural.options.LINEAR_BASELINE",
    "neural.options.Stopping",
    "neural.segments.find_segments",
]


def python(page, **names):
    return run_python(BLOCKS[f"docs/{page}.md"]["python"], **names)


def shell(page):
    return BLOCKS[f"docs/{page}.md"]["sh"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("loan.yaml").write_text(BLOCKS["docs/model-file.md"]["yaml"][0], "utf-8")


@pytest.mark.parametrize("name", NAMED_IN_PROSE)
def test_a_name_is_where_it_was(name):
    assert pkgutil.resolve_name(f"scorewright.{name}")


def test_scoring_an_application_and_a_workbook():
    result = python("decisions")["result"]
    book = {"income": [90], "amount": [800], "price": [1000], "home": ["rent"]}
    pl.DataFrame(book).write_excel("book.xlsx")
    assert result.reasons
    assert python("tables")["scored"]["score"].to_list() == [result.score]


@pytest.mark.parametrize(
    ("page", "base"), [("docs/rules.md", "loan.yaml"), ("README.md", ONE_OUTPUT)]
)
def test_the_sample_rules_and_settings(page, base):
    rules = BLOCKS[page]["text"][0].splitlines()
    data = scorewright.load(base).document.to_data()
    data["rules"] = {f"rule-{number}": rule for number, rule in enumerate(rules)}
    for settings in BLOCKS[page].get("yaml", ()):
        data |= yaml.safe_load(settings)
    assert len(scorewright.load(data).document.rules) == len(rules)


def test_comparing_and_monitoring():
    active = scorewright.load("loan.yaml")
    draft = scorewright.load(active.document.to_data() | {"policy": {"approve_from": 999}})
    rows = [{"income": 60 + 2 * n, "amount": 800, "price": 1000, "home": "rent"} for n in range(60)]
    outcomes = 1.0 * (np.arange(len(rows)) % 4 == 0)
    names = {"model": active, "active": active, "draft": draft, "frame": pl.DataFrame(rows)}
    impact = python("checks", outcomes=outcomes, **names)["impact"]
    assert impact.before.approve > impact.after.approve == 0
    found = python("validation", applications=rows, defaulted=outcomes, **names)["found"]
    assert found.volumes.decisions == len(rows)


def test_importing():
    python("importing", control_system=control_system())
    assert list(scorewright.load("loan.yaml").document.inputs) == ["income"]


@pytest.mark.slow
def test_training():
    Path("service").symlink_to(ROOT / "service")
    run_shell(shell("training"))
    assert scorewright.load("loan.yaml").document.network
    assert python("training")["model"].document.training.protected == example.PROTECTED
    assert np.isfinite(python("network")["log_odds"]).all()


@pytest.mark.slow
@needs_shell
def test_the_first_decision_and_its_record(start_server, database_url):
    Path("outcomes.csv").write_text("reference,defaulted,observed_on\nA-1042,yes,2026-10-31\n")
    # The one change: 0.1.1 showed an outcome with a future date, which is now refused.
    records = [block.replace("2027-09-30", "2026-09-30") for block in shell("records")]
    printed = run_shell(shell("service") + records, database_url, start_server().url)
    for answer in ('"decision":"approve"', '"corrected":1', '"erased":1', "Erased 0 of"):
        assert answer in printed


@needs_shell
def test_the_release_walk_through(start_server, database_url):
    printed = run_shell(shell("releasing"), database_url, start_server().url).splitlines()
    assert printed == shown_output(shell("releasing"))
    assert printed[-1] == "identical"
