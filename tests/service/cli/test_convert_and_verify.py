import sys
from pathlib import Path

import pytest

import scorewright
from scorewright.fuzzy.centroid import ExactCentroid
from scorewright_service.cli import main
from tests.formats.importers.samples import FCL, FIS, RULES
from tests.models import loan
from tests.scoring.test_factors import factors


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("loan.fis").write_text(FIS)
    loan().save("model.yaml")

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["scorewright", *arguments])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code or 0, *capsys.readouterr()

    return run


def test_convert_states_the_direction_that_it_assumes(run):
    code, out, err = run("convert", "loan.fis", "out.yaml")
    assert (code, out) == (0, "")
    assert "a higher `risk` is taken to be riskier" in err
    assert scorewright.load("out.yaml").document.rules == RULES


def test_a_model_with_factors_is_converted_whole(run):
    factors().save("points.yaml")
    assert "factors: 3" in run("convert", "points.yaml", "out.json", "--higher-is", "safer")[2]
    assert scorewright.load("out.json").document.to_data() == factors().document.to_data()
    for option in ("--higher-is", "riskier"), ("--output", "loyalty"):
        code, _, err = run("convert", "points.yaml", "other.json", *option)
        assert code
        assert "factors" in err


def test_the_direction_and_the_samples_can_be_given(run):
    assert (
        run("convert", "loan.fis", "out.json", "--higher-is", "safer", "--samples", "101")[0] == 0
    )
    document = scorewright.load("out.json").document
    assert (document.output.higher_is, document.inference.samples) == ("safer", 101)


def test_yaml_to_json_and_back_changes_nothing(run):
    assert run("convert", "model.yaml", "model.json")[0] == 0
    assert run("convert", "model.json", "back.yml")[0] == 0
    assert Path("model.json").read_text().startswith("{")
    assert Path("back.yml").read_text() == Path("model.yaml").read_text()


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1251"])
def test_files_as_they_are_saved(run, encoding, line_end):
    text = FCL.replace("income", "ежемесячный_доход").replace("debt", "задолженность")
    Path("LOAN.FCL").write_bytes(text.replace("\n", line_end).encode(encoding))
    assert run("convert", "LOAN.FCL", "out.yaml")[0] == 0
    inputs = scorewright.load("out.yaml").document.inputs
    assert list(inputs) == ["ежемесячный_доход", "задолженность"]


def test_an_accent_is_the_same_however_it_is_stored(run):
    text = FCL.replace("debt", "de\u0301pot", 1).replace("debt", "d\xe9pot")
    Path("loan.fcl").write_text(text, "utf-8")
    assert run("convert", "loan.fcl", "out.yaml")[0] == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["other.fis", "model.yaml"], "line 3: the type `other`"),
        (["loan.fis", "model.yaml", "--output", "rate"], "no output `rate`"),
        (["loan.fis", "model.yaml", "--samples", "1"], "samples"),
        (["loan.fis", "model.yaml", "--encoding", "none"], "not text in none"),
        (["huge.fis", "model.yaml"], "at most 4 MB"),
        (["loan.txt", "model.yaml"], "FROM must end in"),
        (["model.yaml", "loan.fis"], "TO must end in"),
        (["model.yaml", "model.yaml"], "would replace"),
    ],
)
def test_a_refusal_leaves_the_target_alone(run, arguments, cause):
    Path("other.fis").write_text(FIS.replace("mamdani", "other"))
    Path("huge.fis").write_text(FIS + "\n" * 2**22)
    before = Path(arguments[1]).read_text()
    code, _, err = run("convert", *arguments)
    assert code == 2
    assert cause in err
    assert Path(arguments[1]).read_text() == before


def test_verify_needs_no_data(run):
    code, out, _ = run("verify", "model.yaml", "--rows", "30")
    assert code == 0
    assert "Rescored 30 synthetic applications" in out
    assert "crisp DECLINE and REFER rules: `over-limit`" in out


def test_verify_counts_the_rows_that_it_leaves(run):
    Path("book.csv").write_text("income,amount,price,home\n" + "90,800,1000,rent\n" * 5)
    code, out, _ = run("verify", "model.yaml", "book.csv", "--rows", "3")
    assert code == 0
    assert "2 more rows" in out
    Path("book.csv").write_text("income,amount,price,home\n90,800,1000,rent\n90,-8,1000,rent\n")
    code, out, _ = run("verify", "model.yaml", "book.csv")
    assert code == 1
    assert "cannot be scored (data row 2: `amount`" in out
    Path("book.csv").write_text("income,amount,price,home\n90,-8,1000,rent\n")
    assert run("verify", "model.yaml", "book.csv")[0] == 2


def test_verify_fails_when_the_engines_disagree(run, monkeypatch):
    right = ExactCentroid.__call__
    monkeypatch.setattr(ExactCentroid, "__call__", lambda *arguments: right(*arguments) + 0.5)
    code, out, _ = run("verify", "model.yaml", "--rows", "10")
    assert code == 1
    assert "fuzzy output: 0.5 " in out
    assert out.endswith("DISAGREE.\n")
