import math
from decimal import Decimal

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scorewright.errors import DataError
from scorewright.tables.cells import CellError, read_labels, read_numbers
from scorewright.tables.columns import match_columns
from scorewright.tables.decimal_separator import (
    WORKBOOK,
    Meaning,
    NumberFormat,
    detect_number_format,
)

POINTS = NumberFormat(Meaning.DECIMAL, Meaning.THOUSANDS)
COMMAS = NumberFormat(Meaning.THOUSANDS, Meaning.DECIMAL)
UNKNOWN = NumberFormat(Meaning.UNKNOWN, Meaning.UNKNOWN)
EVERY_MARKS = [NumberFormat(), POINTS, COMMAS, UNKNOWN]


def read(cell, number_format):
    """The number, the problem, or None for a missing value."""
    numbers = read_numbers(pl.Series([cell]), number_format)
    if numbers.cell_errors[0]:
        assert math.isnan(numbers.values[0])
        return CellError(numbers.cell_errors[0]).name
    return None if numbers.missing[0] else numbers.values[0]


@pytest.mark.parametrize(
    ("cell", "expected"),
    {
        " 12 ": 12,
        "+1e3": 1000,
        "1,5": 1.5,
        "0,125": 0.125,
        "0.125": 0.125,
        "1234,567": 1234.567,
        "1,234.5": 1234.5,
        "1.234,5": 1234.5,
        "1,234,567": 1234567,
        "1.234.567": 1234567,
        "12,34,567": 1234567,
        "1\u00a0234,5": 1234.5,
        "1'234.50": 1234.5,
        "$1,200.50": 1200.5,
        "1200 EUR": 1200,
        "-$5": -5,
        "$(5)": -5,
        "(35)": -35,
        "35-": -35,
        "35,50-": -35.5,
        **dict.fromkeys(["1.200,-", "1.200,-- €", "CHF 1'200.\u2013"], 1200),
        "5,-3": "NOT_A_NUMBER",
        "−3,5": -3.5,
        "1,5e-3 ": 0.0015,
        "\uff11\uff12": 12,
        "13.5%": 13.5,
        **dict.fromkeys(["", " ", "NA", "n/a", "?", "NULL", "#N/A", "None"]),
        **dict.fromkeys(["NaN", " nan "]),
        **dict.fromkeys(["inf", "-Infinity", "1e999", "$1e999"], "INFINITE"),
        "12\0": "NUL",
        **dict.fromkeys(
            ["-", "1,2,3", "1 2", "10²", "5k", "about 5", "--5", "-5-", "(5", "$5%", "0x10", "1_0"],
            "NOT_A_NUMBER",
        ),
        **dict.fromkeys(["true", "#DIV/0!", "01.02.2024", "5-10", "50¢"], "NOT_A_NUMBER"),
    }.items(),
)
def test_a_cell_that_speaks_for_itself_reads_the_same_in_any_table(cell, expected):
    assert [read(cell, number_format) for number_format in EVERY_MARKS] == [expected] * 4


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("1,200", ["AMBIGUOUS_COMMA", 1200, 1.2, "AMBIGUOUS_COMMA"]),
        ("-1.200", [-1.2, -1.2, -1200, "AMBIGUOUS_POINT"]),
        ("$1,200", [1200, 1200, "AMBIGUOUS_COMMA", 1200]),
        ("1.200 €", ["AMBIGUOUS_POINT", "AMBIGUOUS_POINT", 1200, 1200]),
    ],
)
def test_three_digits_after_a_mark_depend_on_the_table(cell, expected):
    assert [read(cell, number_format) for number_format in EVERY_MARKS] == expected


@pytest.mark.parametrize(
    ("cells", "separator", "expected"),
    [
        (["800"], ",", NumberFormat()),
        (["800"], ";", UNKNOWN),
        (["0.5"], ",", POINTS),
        (["0.5"], ";", NumberFormat()),
        (["0,5"], ";", COMMAS),
        (["0,5"], ",", NumberFormat()),
        (["0,5"], None, UNKNOWN),
        (["0,5", "1.234,5"], "\t", COMMAS),
        (["0,5", "1,5", "2.5"], ";", NumberFormat(Meaning.UNKNOWN, Meaning.DECIMAL)),
        (["0.5", "1.5", "2,5"], ",", NumberFormat()),
        (["v1,5", "01.02.2024", "1,200"], None, NumberFormat()),
    ],
)
def test_thousands_need_two_witnesses_and_no_dissent(cells, separator, expected):
    assert detect_number_format(pl.DataFrame({"a": cells}), separator) == expected


@settings(derandomize=True, max_examples=12, deadline=None)
@given(st.lists(st.from_regex(r"[1-9][0-9]{0,17}\.[0-9]{4,25}", fullmatch=True), min_size=1))
def test_every_spelling_gives_the_correctly_rounded_double(figures):
    grouped = [f"{Decimal(figure):,}" for figure in figures]
    swapped = str.maketrans(".,", ",.")
    for cells in (figures, grouped, [f"${cell}" for cell in grouped]):
        for written in (cells, [cell.translate(swapped) for cell in cells]):
            for number_format in (POINTS, COMMAS):
                values = read_numbers(pl.Series(written), number_format).values
                assert values.tolist() == [float(figure) for figure in figures]


@settings(derandomize=True, max_examples=12, deadline=None)
@given(st.lists(st.text("0123.,-( )%$e", max_size=7), min_size=2, max_size=5))
def test_a_cell_does_not_depend_on_its_neighbours(cells):
    for number_format in (NumberFormat(), COMMAS):
        together = read_numbers(pl.Series(cells), number_format)
        for cell, value, problem in zip(cells, together.values, together.cell_errors, strict=True):
            expected = CellError(problem).name if problem else None if math.isnan(value) else value
            assert read(cell, number_format) == expected


def test_typed_columns_need_no_marks():
    for column in (pl.Series([1.234], dtype=pl.Float32), pl.Series([Decimal("1.234")])):
        assert read_numbers(column, COMMAS).values.tolist() == [1.234]
    assert [read(cell, NumberFormat()) for cell in (math.nan, math.inf, None, True, [1])] == [
        *(None, "INFINITE", None, "NOT_A_NUMBER", "NOT_A_NUMBER")
    ]


def test_a_declared_label_is_never_missing():
    column = pl.Series([" NA", "n/a", "None", "", None])
    assert read_labels(column).to_list() == [None, None, "None", None, None]
    assert read_labels(column, ["na"]).to_list() == ["NA", None, "None", None, None]


def test_a_row_that_may_be_no_header_is_not_quoted():
    with pytest.raises(DataError, match=r"^the table has no column `home`$"):
        match_columns(["home"], ["Ann Lee", "rent"])
    with pytest.raises(DataError) as refusal:
        match_columns(["home", "income", "amount"], ["Ann Lee", "1200", "Home"])
    assert "Ann" not in str(refusal.value)


def test_headers_match_in_any_case_and_spacing():
    assert match_columns(["loan_amount", "age"], ["AGE", "Loan Amount", "age"]) == {
        "loan_amount": "Loan Amount",
        "age": "age",
    }
    with pytest.raises(DataError, match="`AGE` and `Age` could each be `age`"):
        match_columns(["age"], ["AGE", "Age"])
    with pytest.raises(DataError, match=r"no column `income`; did you mean `incme`\?\n.*`age`"):
        match_columns(["income", "age"], ["incme"])


@pytest.mark.parametrize(
    ("amount", "beside", "separator", "expected"),
    [
        ("16.000", "11.2024", ";", "AMBIGUOUS_POINT"),
        ("16.000", "14.30", ";", "AMBIGUOUS_POINT"),
        ("16.000", "x", "\t", "AMBIGUOUS_POINT"),
        ("16.000", "150.5", WORKBOOK, "AMBIGUOUS_POINT"),
        ("16,000", "11.2024", ";", "AMBIGUOUS_COMMA"),
        ("16.000", "0.500", ";", 16),
        ("16.125", "x", "\t", 16.125),
        ("16.000", "x", ",", 16),
    ],
)
def test_a_month_or_a_time_does_not_make_thousands_decimals(amount, beside, separator, expected):
    frame = pl.DataFrame({"amount": [amount, "800"], "beside": [beside, beside]})
    assert read(amount, detect_number_format(frame, separator)) == expected


@pytest.mark.parametrize(
    ("cells", "mixed"),
    [
        (["€5", "7 EUR"], False),
        (["$5", "USD 7"], False),
        (["$5", "€7"], True),
        (["5 USD", "7 CAD"], True),
    ],
)
def test_a_column_of_mixed_currencies_is_refused(cells, mixed):
    found = read_numbers(pl.Series([*cells, "9"]), NumberFormat())
    assert found.cell_errors.tolist() == [CellError.MIXED_CURRENCIES * mixed] * 2 + [0]
