import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

import scorewright
from scorewright_service.cli import main
from scorewright_service.demo import example
from tests.installing import install

OPTBINNING = """\
,Variable,Bin,Count,Event,Points
0,income,"(-inf, 80.00)",100,40,10.5
1,income,"[80.00, 120.50)",100,20,20
2,Income ,"[120.50, inf)",100,10,35
3,income,Special,0,0,21
4,income,Missing,40,20,5
0,home,"<StringArray>
['owner', 'co-op, shared']
Length: 2, dtype: str",200,30,30
1,home,['rent' "parents'"],139,60,12
2,home,Special,0,0,21
3,home,Missing,1,0,21
"""
SCORECARDPY = """\
,,variable,bin,points
basepoints,0,basepoints,,443.0
assets,1,assets,missing,-48.0
assets,2,assets,-9.0,-40.0
assets,3,assets,"[-inf,3000.0)",-9.0
assets,4,assets,"[3000.0,inf)",17.0
home,5,home,"rent%,%other%,%missing",-24.0
home,6,home,owner,17.0
"""


@pytest.fixture
def converted(tmp_path, monkeypatch, capsys):
    """Gives the model, or the error."""
    monkeypatch.chdir(tmp_path)

    def converted(table, *options):
        Path("card.csv").write_text(table)
        arguments = ["scorewright", "convert", "card.csv", "card.yaml", *options]
        monkeypatch.setattr(sys, "argv", arguments)
        with pytest.raises(SystemExit) as stop:
            main()
        return capsys.readouterr().err if stop.value.code else scorewright.load("card.yaml")

    return converted


def test_optbinning_s_bins_give_their_points_up_to_the_edge(converted):
    model = converted(OPTBINNING)
    for income, points in {79.999: 10.5, 80: 20, 120.4999: 20, 120.5: 35, None: 5}.items():
        assert model.score({"income": income, "home": "co-op, shared"}).score == points + 30
    assert model.score({"income": 80, "home": "parents'"}).score == 32


def test_a_blank_that_the_scorecard_hardly_saw_keeps_its_points_and_is_referred(converted):
    model = scorewright.Model(converted(OPTBINNING).document.replace(policy={"approve_from": 0}))
    result = model.score({"income": 80})
    assert (result.score, result.decision) == (41, "refer")
    assert model.score({"home": "owner"}).decision == "approve"


def test_scorecardpy_s_base_points_special_values_and_joined_bins(converted):
    model = converted(SCORECARDPY)
    for assets, points in {None: -48, -9: -40, -8: -9, 3000: 17}.items():
        assert model.score({"assets": assets}).score == 443 + points - 24
    closed_right = SCORECARDPY.replace("[-inf,3000.0)", "(-Inf,3000]").replace("[3000", "(3000")
    assert converted(closed_right).score({"assets": 3000, "home": "owner"}).score == 443 - 9 + 17


def test_special_codes_must_be_declared_where_the_table_counts_some(converted):
    table = OPTBINNING.replace("income,Special,0", "income,Special,30")
    assert "--special" in converted(table)
    model = converted(table, "--special", "income:-9")
    assert model.score({"income": -9, "home": "owner"}).score == 51


def test_points_that_rise_with_risk_are_refused_until_that_is_said(converted):
    table = OPTBINNING.replace(",10.5", ",90")
    table = table.replace("60,12", "60,80")
    assert "--higher-is 'riskier'" in converted(table)
    model = converted(table, "--higher-is", "riskier")
    assert model.score({"income": 1, "home": "rent"}).score == -170


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("[80.00, 120.50)", "[90.00, 120.50)", "data row 2: the bins of `income` overlap or leave"),
        ("'rent' ", "'rent' ... ", "cut short"),
        ("'rent' ", "'owner' ", "`owner` is listed twice"),
        (",10.5", ",", "data row 1: `Points` is not a number"),
        ("Points", "Score", "no column `points`"),
    ],
)
def test_a_table_that_lost_something_is_refused(converted, old, new, cause):
    assert cause in converted(OPTBINNING.replace(old, new))


@pytest.mark.slow
def test_a_scorecard_that_optbinning_makes_agrees_on_every_row(converted, tmp_path):
    loans = Path(example.__file__).with_name("credit_data.csv")
    program = f"""
import pandas as pd
from optbinning import BinningProcess, Scorecard
from sklearn.linear_model import LogisticRegression
loans = pd.read_csv({str(loans)!r})
defaulted = loans.pop({example.OUTCOME!r}).eq("bad").astype(int)
words = [name for name in loans if loans[name].dtype.kind not in "if"]
scale = dict(pdo=20, odds=50, scorecard_points=600)
card = Scorecard(BinningProcess(list(loans), categorical_variables=words), LogisticRegression(),
                 scaling_method="pdo_odds", scaling_method_params=scale).fit(loans, defaulted)
card.table().to_csv("summary.csv")
card.table("detailed").to_csv("detailed.csv")
pd.DataFrame({{"score": card.score(loans)}}).to_csv("scores.csv")
"""
    python = install(tmp_path / "venv", "optbinning") / "python"
    subprocess.run([python, "-c", program], check=True)
    for table in ("summary.csv", "detailed.csv"):
        scored = converted(Path(table).read_text()).score_table(scorewright.read_table(loans))
        expected = pl.read_csv("scores.csv")["score"].to_numpy()
        assert scored["score"].to_numpy() == pytest.approx(expected, abs=0.00501)
