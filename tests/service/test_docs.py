"""The manual's examples, run as they are written."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
import yaml

import scorewright
from docs.tools import reference
from scorewright_service.demo import example
from tests.service.console.visitor import Visitor
from tests.service.manual import (
    ROOT,
    control_system,
    needs_shell,
    run_python,
    run_shell,
    shown_output,
)
from tests.service.test_released import holds

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    text = (ROOT / page).read_text("utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def python(page, **names):
    return run_python(blocks(f"docs/{page}.md", "python"), **names)


def shell(page):
    return blocks(f"docs/{page}.md", "sh")


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)$", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A reader's folder, with the two files that the page on the model file asks for."""
    monkeypatch.chdir(tmp_path)
    Path("loan.yaml").write_text(blocks("docs/model-file.md", "yaml")[0], "utf-8")
    shutil.copy(ROOT / "service/scorewright_service/demo/credit_data.csv", "loans.csv")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page)):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


@pytest.mark.parametrize(
    ("words", "page"),
    [
        ("reason code", "decisions"),
        ("adverse action", "decisions"),
        ("counterfactual", "decisions"),
        ("champion", "releasing"),
        ("four-eyes", "releasing"),
        ("out-of-fold", "training"),
    ],
)
def test_a_search_in_the_trades_words_finds_the_page(words, page):
    assert words in prose(ROOT / f"docs/{page}.md").lower()


def test_the_architecture_page_names_what_is_in_the_tree():
    named = set(re.findall(r"`([\w/]+(?:\.py|\.html|/))`", prose(ROOT / "docs/architecture.md")))
    packages = [ROOT / "models/scorewright", ROOT / "service/scorewright_service"]
    assert [n for n in named if not any((home / n).exists() for home in [ROOT, *packages])] == []
    folders = {f"{file.parent.name}/" for home in packages for file in home.glob("*/__init__.py")}
    assert folders <= named


def test_the_python_reference_is_up_to_date():
    assert reference.PAGE.read_text("utf-8") == reference.page(), "run docs/tools/reference.py"


def test_the_python_reference_refuses_an_undescribed_parameter():
    def call(frame, seed):
        """Learn.

        Args:
            frame: The rows.
        """

    with pytest.raises(ValueError, match=r"differ in \['seed'\]"):
        reference.describe("call", call)


def test_the_example_model_scores_an_application_and_a_table(folder):
    names = python("decisions")
    assert names["result"].reasons
    assert names["what_would_change"](names["model"], names["application"]).remedies
    assert set(python("tables")["scored"]["decision"]) >= {"approve", "refer", "decline"}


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


def test_the_readmes_decision_is_the_demos(demo_model):
    shown = json.loads(blocks("README.md", "json")[0])
    given = demo_model.score(example.APPLICATION | {"income": 150}).to_dict()
    assert given["score"] == pytest.approx(shown.pop("score"), abs=2)
    assert holds(given, shown)


def test_the_offers_example_adds_to_the_one_with_factors():
    data = next(
        each
        for each in map(yaml.safe_load, blocks("docs/model-file.md", "yaml"))
        if "factors" in each
    )
    for section, added in yaml.safe_load(blocks("docs/offers.md", "yaml")[0]).items():
        data[section] = data.get(section, {}) | added
    result = scorewright.load(data).score({"income": 200, "seniority": 5, "amount": 6000})
    assert (result.grade, result.offer) == ("A", {"rate": 5.9, "limit": 8000, "deposit": 5})


def test_the_analysis_examples(folder):
    impact = python("checks")["impact"]
    assert impact.before.approve > impact.after.approve
    monitored = python("validation")
    assert monitored["found"].volumes.decisions == len(monitored["applications"])


def test_the_importing_example(folder):
    python("importing", control_system=control_system())
    assert list(scorewright.load("imported.yaml").document.inputs) == ["income"]


@pytest.mark.slow
def test_the_training_examples(folder):
    run_shell(shell("training") + shell("calibration"))
    for model in map(scorewright.load, ("learned.yaml", "trained.yaml")):
        assert (model.name, bool(model.document.network)) == ("loan", True)
    assert python("training")["model"].document.training.protected == example.PROTECTED
    assert np.isfinite(python("network")["log_odds"]).all()


@pytest.mark.slow
@needs_shell
def test_the_first_decision_and_its_record(folder, start_server, database_url):
    printed = run_shell(shell("service") + shell("records"), database_url, start_server().url)
    for answer in ('"decision":"approve"', '"corrected":1', '"erased":1', "Erased 0 of"):
        assert answer in printed


@pytest.mark.slow
@needs_shell
def test_the_tutorial_prints_what_it_shows(tmp_path, monkeypatch, start_server, database_url):
    monkeypatch.chdir(tmp_path)
    for name in ("service", "examples"):
        Path(name).symlink_to(ROOT / name)
    server = start_server()
    printed = run_shell(shell("tutorial"), database_url, server.url)
    shown, lines = shown_output(shell("tutorial")), iter(printed.splitlines())
    assert shown
    # Learned figures are printed between these lines, which must come in order.
    assert [line for line in shown if line not in lines] == [], printed

    editor = Visitor(server, "editor")
    for pictured in ("rules", "try", "release"):
        assert editor.get(f"/console/models/loan/{pictured}").status_code == 200
    assert "from training (PSI" in editor.get("/console/models/loan/monitoring").text
