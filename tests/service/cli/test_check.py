import json
import sys
from pathlib import Path

import pytest

import scorewright
from scorewright_service.cli import main
from tests.analysis.checks.planted import planted


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(model, *arguments):
        model.save("model.yaml")
        monkeypatch.setattr(sys, "argv", ["scorewright", "check", "model.yaml", *arguments])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run


def test_only_errors_fail(check):
    code, out, _ = check(planted({"low": None}))
    assert code == 0
    assert "warning gap: No rule fires when `x` is at most 10." in out
    code, out, _ = check(planted({"other": "IF x IS low THEN risk IS low"}))
    assert code == 1
    assert out.startswith("error conflict: Rules `low` and `other`")


def test_json_with_data_and_a_ragged_row(check):
    Path("data.csv").write_text("id;X\n" + "1;30,0\n" * 40 + "2;50;7\n")
    code, out, _ = check(planted(), "data.csv", "--json")
    result = json.loads(out)
    assert (code, result["rows"], result["refused_rows"]) == (0, 40, 1)
    assert result["mean_match_index"] == pytest.approx(0.4)
    assert result["findings"][0].keys() >= {"code", "severity", "message", "advice", "example"}


def test_without_data_there_is_no_mean(check):
    assert json.loads(check(planted(), "--json")[1])["mean_match_index"] is None


def test_data_without_a_column_cannot_be_checked(check):
    Path("data.csv").write_text("a,b\n1,2\n")
    code, out, err = check(planted(), "data.csv")
    assert (code, out) == (2, "")
    assert "`x`" in err


def test_the_and_only_form_is_written_beside_the_model(check):
    model = planted({"mid": "IF x IS mid OR x IS VERY high THEN risk IS medium"})
    assert check(model, "--and-only", "plain.yaml")[0] == 0
    assert list(scorewright.load("plain.yaml").document.rules) == ["low", "mid-1", "mid-2", "high"]
    assert check(model, "--and-only", "model.yaml")[0] == 2
