from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

from scorewright.analysis.statistics.sample import Sample
from scorewright.errors import DataError
from scorewright.learning.options import ANY_COLUMN, TrainingOptions
from scorewright.learning.preparation.inputs import work_out_inputs
from tests.learning.loans import loans

ROWS = 600
BOOK = loans(ROWS)
BAD = BOOK["bad"].to_numpy().astype(float)
RANDOM = np.random.default_rng(1)
DAYS = [date(2020, 1, 1) + timedelta(int(day)) for day in RANDOM.integers(900, size=ROWS)]
AMOUNTS = RANDOM.lognormal(12, 1, ROWS).round().astype(int)
SAMPLE = Sample.of(BAD)


def with_column(name, cells, **options):
    frame = BOOK.with_columns(pl.Series(name, cells))
    return work_out_inputs(frame, "bad", SAMPLE, TrainingOptions(**options))


def codes(found, name):
    return [note.code for note in found.notes if note.column == name]


@pytest.mark.parametrize(
    ("name", "cells", "code"),
    [
        ("row", RANDOM.permutation(ROWS), "identifier"),
        ("contract", RANDOM.integers(10**9, 10**10, ROWS), "identifier"),
        ("CustomerID", RANDOM.integers(400, size=ROWS), "identifier"),
        ("loan", [f"L-{number:05}" for number in range(ROWS)], "identifier"),
        ("remark", [f"called back on day {number}" for number in range(ROWS)], "free_text"),
        ("remark", [f"I am Ann {n}" if n < 9 else None for n in range(ROWS)], "free_text"),
        ("customer", [f"C-{number // 3}" for number in range(ROWS)], "rare_values"),
        ("deal", [f"{'A' * (n % 4 == 0)}{size}" for n, size in enumerate(AMOUNTS)], "unreadable"),
        ("opened", DAYS, "date"),
        ("opened", [day.isoformat() + " 10:30:00" for day in DAYS], "date"),
        ("opened", [day.strftime("%d/%m/%Y") for day in DAYS], "date"),
        ("opened", [day.strftime("%b-%y") for day in DAYS], "date"),
        ("opened", [day.strftime("%y-%b") for day in DAYS], "date"),
        ("opened", [int(day.strftime("%Y%m%d")) for day in DAYS], "date"),
        ("opened", [int(day.strftime("%Y%m")) for day in DAYS], "date"),
        ("ApprovalDate", [day.toordinal() for day in DAYS], "date"),
        ("country", ["ES", "es "] * (ROWS // 2), "constant"),
        ("blank", [None] * ROWS, "constant"),
    ],
)
def test_what_cannot_be_scored_on_is_left_out_and_named(name, cells, code):
    found = with_column(name, cells)
    assert name not in found.specs
    assert codes(found, name) == [code]


@pytest.mark.parametrize("name", ["account_balance", "paid_to_date", "price", "number_owed"])
def test_amounts_that_all_differ_are_no_identifier(name):
    assert with_column(name, AMOUNTS).specs[name].type == "number"


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("tenure_at_application_date", RANDOM.integers(18, 80, ROWS)),
        ("balance_at_date", AMOUNTS / 10),
        ("loan_amount", 2_000_000 + 9_973 * RANDOM.permutation(ROWS)),
        ("income", np.sort(AMOUNTS) + np.arange(ROWS)),
        ("sector", ["Marketing 01", "Marine 22", "Decor 10"] * (ROWS // 3)),
    ],
)
def test_what_only_resembles_a_date_or_an_identifier_stays(name, cells):
    assert name in with_column(name, cells).specs


def test_keep_overrules_a_guess():
    assert "row" in with_column("row", RANDOM.permutation(ROWS), keep=["ROW"]).specs


def test_types_bounds_and_optional_inputs():
    specs = with_column("rate", [f"{rate:.1f}%" for rate in RANDOM.uniform(5, 25, ROWS)]).specs
    assert (specs["amount"].min, specs["amount"].max, specs["noise"].min) == (0, None, None)
    assert (specs["income"].optional, specs["amount"].optional) == (True, False)
    assert specs["home"].values == ("owner", "parents", "rent")
    assert specs["rate"].percent


def test_spellings_of_a_category_are_one_value():
    found = with_column("job", ["Fixed", "Fixed", " FIXED", "temp", "n/a", "None"] * (ROWS // 6))
    assert found.specs["job"].values == ("Fixed", "None", "temp")
    np.testing.assert_array_equal(found.values[-1, :6], [0, 0, 0, 2, np.nan, 1])


def test_one_applicants_own_words_stay_out_of_the_model():
    found = with_column("job", ["nurse at St Ann's"] + [f"job {n % 30}" for n in range(ROWS - 1)])
    assert len(found.specs["job"].values) == 30
    assert found.values[-1, 0] == -1


def test_numbers_that_are_labels():
    assert with_column("shop_code", RANDOM.integers(30, size=ROWS)).specs["shop_code"].values
    assert with_column("kin", ["0", "1", "2-3", "4+"] * (ROWS // 4)).specs["kin"].values
    assert with_column("kind", [1, 2, 3] * (ROWS // 3), categories="kind").specs["kind"].values


def test_a_unit_is_noted_unless_the_figures_are_to_be_labels():
    cells = ["36 months", "60 months"] * (ROWS // 2)
    assert codes(with_column("term", cells, monotone={"term": "riskier"}), "term") == ["unit"]
    assert with_column("term", cells, categories="term").specs["term"].type == "category"


def test_number_makes_a_number_of_what_looks_like_labels():
    found = with_column("branch_id", RANDOM.integers(5, size=ROWS), number="Branch ID")
    assert found.specs["branch_id"].type == "number"


def test_a_number_that_is_learned_anew_still_reads_what_callers_send():
    cells = ["never" if row % 3 else f"{row % 40} months" for row in range(ROWS)]
    first = with_column("late", cells)
    logged = BOOK.with_columns(late=first.values[-1])
    again = work_out_inputs(logged, "bad", SAMPLE, TrainingOptions(), earlier=first.specs)
    assert again.specs["late"] == first.specs["late"]


def test_a_spreadsheets_count_of_days_is_pointed_out():
    serials = [(day - date(1899, 12, 30)).days for day in DAYS]
    assert codes(with_column("opened", serials), "opened") == ["likely_date"]
    assert codes(with_column("salary", RANDOM.integers(20_000, 60_000, ROWS)), "salary") == []


def test_recurring_words_among_numbers_become_codes_and_slips_are_counted():
    cells = ["Unknown"] * 20 + ["refused"] * 5 + ["12..5", "1e308"] + [*map(str, AMOUNTS[27:])]
    found = with_column("savings", cells)
    assert list(found.specs["savings"].special) == ["unknown", "refused", "unreadable"]
    assert found.specs["savings"].min == 0
    assert codes(found, "savings") == ["words", "unreadable"]
    assert "in 2 of the rows" in found.notes[-1].message


def test_a_code_is_declared_under_the_name_that_is_given_if_any():
    cells = np.where(np.arange(ROWS) % 9, AMOUNTS, -9)
    found = with_column("debt", cells)
    assert codes(found, "debt") == ["special_code"]
    assert (found.specs["debt"].special, found.specs["debt"].min) == ({"code_minus_9": -9}, 0)
    declared = with_column("debt", cells, special={"Debt": {"no_record": -9}})
    assert codes(declared, "debt") == []
    assert (declared.specs["debt"].special, declared.specs["debt"].min) == ({"no_record": -9}, 0)


@pytest.mark.parametrize(
    "cells",
    [
        BAD * AMOUNTS,
        np.where(BAD, "charged off", "paid"),
        [float(amount) if bad else None for amount, bad in zip(AMOUNTS, BAD, strict=True)],
        np.where(BAD, 5, RANDOM.choice([1, 9], ROWS)),
    ],
)
def test_a_leak_stops_training_unless_kept_or_excluded(cells):
    with pytest.raises(DataError, match="`after` alone all but gives away"):
        with_column("after", cells)
    assert "after" in with_column("after", cells, keep="after").specs
    assert "after" not in with_column("after", cells, exclude="after").specs


def test_many_categories_are_no_leak():
    towns = [f"t{row % 290}" for row in range(ROWS)]
    assert "town" in with_column("town", towns, categories="town").specs


def test_long_lists_share_a_budget_of_referrals():
    def labels(signal, rare):
        common = [f"{value}-{row % 12}" for row, value in enumerate(signal)]
        return pl.Series([f"rare{row}" for row in range(rare)] + common[rare:])

    hint = (BAD + RANDOM.random(ROWS) * 2 > 1.5).astype(int)
    frame = BOOK.with_columns(
        weak=labels(BOOK["home"], 21), strong=labels(hint, 18), cheap=labels(hint, 6)
    )
    found = work_out_inputs(frame, "bad", SAMPLE, TrainingOptions())
    assert list(found.specs)[-3:] == ["noise", "strong", "cheap"]
    assert len(found.values) == len(found.specs)
    assert codes(found, "weak") == ["rare_values"]
    assert "weak" in work_out_inputs(frame, "bad", SAMPLE, TrainingOptions(keep="weak")).specs


def test_codes_too_varied_to_list_stay_numbers():
    trades = RANDOM.integers(111_000, 111_500, ROWS)
    assert with_column("NAICS", trades).specs["NAICS"].type == "number"


def test_a_header_may_wrap():
    assert "Loan size" in with_column("Loan\r\nsize", AMOUNTS).specs
    assert with_column("Loan\nsize", AMOUNTS, protected="Loan\nsize").protected == ("Loan size",)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"exclude": ["incme"]}, "did you mean `income`"),
        ({"protected": ["sx"]}, "no column `sx`"),
        ({"monotone": {"home": "safer"}}, "`home` is a category"),
        ({"protected": ["home"], "keep": ["home"]}, "`home` is the outcome, protected"),
        ({"exclude": BOOK.columns}, "no column can be an input"),
    ],
)
def test_options_that_make_no_sense(options, message):
    with pytest.raises(DataError, match=message):
        work_out_inputs(BOOK, "bad", SAMPLE, TrainingOptions(**options))


def test_a_code_for_every_number_leaves_code_lists_alone():
    found = with_column("sic", RANDOM.integers(30, size=ROWS), special={ANY_COLUMN: {"no": -9}})
    assert found.specs["sic"].type == "category"


@pytest.mark.parametrize("spaces", [" \u00a0", "\u00a0 "])
def test_a_no_break_space_makes_no_second_category(spaces):
    """The commoner spelling stands, since an application sent over HTTP must match it."""
    common, rare = (f"Sant{space}Adrià" for space in spaces)
    found = with_column("town", [common, common, rare, "Vic"] * (ROWS // 4))
    assert found.specs["town"].values == (common, "Vic")
    assert found.values[-1, :4].tolist() == [0, 0, 0, 1]
