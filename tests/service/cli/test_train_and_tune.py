import json
import re
import sys
from pathlib import Path

import polars as pl
import pytest

import scorewright
from scorewright_service.cli import main
from tests.learning.loans import RULES, loans, written
from tests.learning.sampled_book import RATE, THIN, mean_pd

QUICK = ("--layers", "8", "--folds", "2", "--max-epochs", "3")


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    loans(600).write_csv("loans.csv")

    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["scorewright", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return command


def test_train_needs_only_the_data_and_the_target(run):
    code, out, err = run("train", "loans.csv", "--target", "Bad")
    assert code == 0
    assert re.search(r"\n +-\d+ +[\d.]+% +[\d.]+% +income IS \w*low \(full up to \d", out)
    assert "Higher is safer: income" in out
    assert "The directions cost" in out
    for shown in (
        "On held-out rows",
        "AUC",
        "Gini",
        "KS",
        "Brier",
        "Linear baseline",
        "Mean match index",
    ):
        assert shown in out
    assert "Training the network" in err
    assert scorewright.load("loans.yaml").name == "loans"
    code, _, err = run("train", "loans.csv", "--target", "bad")
    assert (code, "is there already" in err) == (2, True)


def test_the_limit_and_the_directions_are_options_and_known_rows_are_not_called_held_out(run):
    train = ("train", "loans.csv", "--target", "bad", *QUICK)
    assert run(*train, "--network-limit", "7", "--free", "Income")[0] == 0
    document = scorewright.load("loans.yaml").document
    directions = [document.inputs[name].monotone for name in ("income", "arrears")]
    assert (document.network_limit, directions) == (7, [None, "riskier"])
    _, out, err = run(*train, "--from", "loans.yaml", "--no-directions", "-o", "again.yaml")
    assert ("held-out" in out, "flatter" in err) == (False, True)
    assert scorewright.load("again.yaml").document.inputs["arrears"].monotone is None


def test_help_puts_the_everyday_options_before_the_networks(run):
    _, out, _ = run("train", "--help")
    order = ("--exclude", "--json", "The network:", "--layers", "Classic learning laws", "--law ")
    assert sorted(order, key=out.index) == list(order)


def test_a_note_gives_the_flag_to_paste(run):
    book = loans(600)
    book.with_columns(book["income"].scatter(3, 99999999)).write_csv("loans.csv")
    _, out, err = run("train", "loans.csv", "--target", "bad", "--json", *QUICK)
    [note] = [note for note in json.loads(out)["notes"] if note["code"] == "likely_special_code"]
    assert note["message"].endswith("use --special 'income:99999999'")
    assert note["message"] in err


def test_options_reach_the_model(run):
    loans(600).with_columns(pl.col("income").fill_null(-9)).write_csv("loans.csv")
    code, out, _ = run(
        *("train", "loans.csv", "--target", "bad", "-o", "m.json", "--json", "--segments"),
        *("--special", "income:withheld=-9", "--monotone", "income:safer", "--exclude", "noise"),
        *("--protected", "home", "--network-share", "0.9", "--approval-rate", "0.5"),
        *("--layers", "8,4", "--activations", "tanh,relu", "--max-epochs", "2", "--patience", "0"),
    )
    document, summary = scorewright.load("m.json").document, json.loads(out)
    assert (code, summary["inputs"]) == (0, ["income", "amount", "arrears"])
    income = document.inputs["income"]
    assert (income.special, income.monotone) == ({"withheld": -9}, "safer")
    layers = [(layer.units, layer.activation) for layer in document.network.layers]
    assert layers == [(8, "tanh"), (4, "relu"), (1, "linear")]
    assert (document.network_share, document.training.protected) == (0.9, ("home",))
    assert summary["cut_offs"]["approved"] == pytest.approx(0.5, abs=0.01)
    assert summary["segments"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--target", "bda"), "did you mean `bad`"),
        (("--target", "arrears"), "--bad"),
        (("--monotone", "income"), "income:safer"),
        (("--monotone", "income:safe"), "did you mean `safer`"),
        (("--special", "income:x"), "must end in a number"),
        (("--layers", "wide"), "--layers takes whole numbers"),
        (("--approval-rate", "70"), "such as 0.7"),
        (("--network-limit", "-1"), "the network's limit"),
        (("--network-limit", "nan"), "the network's limit"),
        (("--network-limit", "9", "--network-share", "0.5"), "and not both"),
        (("--free", "incme"), "did you mean `income`"),
        (("--free", "home"), "--free: no number input `home`"),
        (("--free", "income", "--monotone", "income:safer"), "in both --free and --monotone"),
        (("--folds", "1"), "two or more folds"),
        (("--name", "a/b"), "part of a URL"),
        (("-o", "loans.csv"), "would replace"),
        (("-o", "nowhere/m.yaml"), "a folder that exists"),
    ],
)
def test_mistakes_are_named_and_nothing_is_written(run, options, message):
    code, out, err = run("train", "loans.csv", "--target", "bad", "-o", "m.yaml", *options)
    assert (code, out) == (2, "")
    assert message in err
    assert [path.name for path in Path().iterdir()] == ["loans.csv"]


def test_written_rules_that_break_a_direction_fail_the_run(run):
    written().save("rules.yaml")
    code, _, err = run(
        *("train", "loans.csv", "--target", "bad", "--from", "rules.yaml", "-o", "m.yaml", *QUICK),
        *("--monotone", "income:riskier", "--network-share", "0.2"),
    )
    assert code == 1
    assert "not monotone: a higher `income` is declared riskier" in err
    assert scorewright.load("m.yaml").document.rules == RULES


def test_tune_prints_each_step(run):
    rules = {name: RULES[name] for name in ("baseline", "late", "superstition")}
    written(rules=rules).save("rules.yaml")
    code, out, _ = run("tune", "rules.yaml", "loans.csv", "--target", "bad", "-o", "tuned.yaml")
    assert code == 0
    assert "kept (AUC +" in out
    assert "rolled back" in out
    assert scorewright.load("tuned.yaml").calibrated


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "options", "exit_code", "said"),
    [
        ("german_cr_line_ends.csv", ["Class label"], 2, ["--bad"]),
        ("german_cr_line_ends.csv", ["Class label", "--bad", "2"], 0, []),
        ("taiwan_two_headers.csv", ["default payment next month"], 0, ["left out `ID`"]),
        ("credit_scoring_99999999.csv", ["Status", "--bad", "2"], 0, ["99999999", "third value"]),
        ("sba_case_bom.csv", ["Default"], 2, ["`MIS_Status` alone", "`ChgOffPrinGr` alone"]),
        ("crx_no_header.data", ["class"], 2, ["no header"]),
        ("GermanCredit.xls", ["RESPONSE", "--bad", "0"], 0, ["left out `OBS#`"]),
    ],
)
def test_files_as_people_saved_them(run, shared, file, options, exit_code, said):
    code, _, err = run("train", shared / "files" / file, *QUICK, "--target", *options)
    assert code == exit_code
    assert all(words in err for words in said)


def test_a_sampled_book_is_weighted_tested_recalibrated_and_cut_off(run):
    rows = pl.int_range(len(THIN))
    extra = {"year": 2015 + rows % 5, "old": pl.col("income") // 2000, "shop": rows % 2}
    THIN.with_columns(**extra).write_csv("thin.csv")
    data = "thin.csv", "--target", "bad"
    options = "--weight", "w", "--date", "year", "--compare", "old", "--by", "shop"
    code, out, _ = run("train", *data, *options, "--network-limit", 0)
    assert code == 0
    for shown in ("weighted by `w`", "Out of time", "By vintage", "By shop", "old alone"):
        assert shown in out
    assert run("recalibrate", "thin.yaml", "--default-rate", 0.1, "-o", "high.yaml")[0] == 0
    assert mean_pd(scorewright.load("high.yaml")) == pytest.approx(0.1, rel=0.1)
    assert run("recalibrate", "high.yaml", *data, "--weight", "w", "-o", "back.yaml")[0] == 0
    assert mean_pd(scorewright.load("back.yaml")) == pytest.approx(RATE, rel=0.1)
    for half in (
        ("thin.csv",),
        (),
        ("--default-rate", 4),
        ("--default-rate", 0.1, "--weight", "w"),
    ):
        assert run("recalibrate", "thin.yaml", *half, "-o", "none.yaml")[0] == 2
    assert not Path("none.yaml").exists()
    cutoffs = "cutoffs", "back.yaml", *data, "--gain", 900, "--loss", "amount"
    best = max(json.loads(run(*cutoffs, "--json")[1])["cut_offs"], key=lambda row: row["profit"])
    assert re.search(
        rf"\n +{best['cut_off']:g} .* {best['profit']:,.0f} .*proposed", run(*cutoffs)[1]
    )
