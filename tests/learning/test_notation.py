"""What training could read, scoring reads the same way: in a table and in an application."""

import math

import jsonschema
import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import scorewright
from scorewright import ApplicationError, DataError
from scorewright.document.number_text import AmbiguousError, read_figure
from scorewright.learning.preparation.columns import read_column
from scorewright.tables.cells import read_numbers
from scorewright.tables.decimal_separator import detect_number_format
from scorewright.tables.scoring.inputs import read_batch
from tests.learning.loans import loans
from tests.models import GOOD, dials_data, loan
from tests.tables.test_cells import EVERY_MARKS

FIGURES = {str(figure): figure for figure in range(30)}


def learn(cells, name="a", **options):
    column = pl.Series(name, list(cells) * 10)
    number_format = detect_number_format(column.to_frame(), ",")
    return read_column(column, number_format, {}, keep=False, category=False, **options)


def model_of(spec):
    data = dials_data(["IF b IS MISSING THEN risk IS low"], ["b"], policy={"approve_from": 0})
    data["inputs"] = {"a": spec, "b": data["inputs"]["b"]}
    return scorewright.load(data)


def read_both_ways(model, cells):
    """Each cell's value, or `refused`, which a table and an application must agree on."""
    batches = (
        read_batch(model, pl.DataFrame({"a": cells, "b": None})),
        model.read([{"a": cell} for cell in cells]),
    )
    table, sent = (
        ["refused" if row in errors else None if x != x else x for row, x in enumerate(values[0])]
        for values, errors in batches
    )
    assert table == sent
    return sent


@pytest.mark.parametrize(
    ("cells", "unit"),
    [
        ({" 36 months": 36, " 60 Months": 60}, "months"),
        ({"< 1 year": 0, "1 year": 1, "2 years": 2, "10+ years": 10, "n/a": None}, "years"),
        ({"less than 1 year": 0, "3 yrs.": 3, "5 years or more": 5, "over 9 years": 10}, "years"),
        ({"1yrs 11mon": 23, "0yrs 0mon": 0, "12yrs 3mon": 147}, "months"),
        ({"22 Years and 1 Months": 265, "NA": None, "3 Years and 0 Months": 36}, "months"),
        ({"2y 3m": 27, "1y": 12, "7m": 7}, "months"),
        ({"1,5 Jahre": 1.5, "1 Jahr": 1, "4 Jahre": 4}, "years"),
        ({"50 m²": 50, "72.5m2": 72.5, "90": 90}, "m²"),
        ({"12.3k": 12300, "$1.2M": 1_200_000, "800": 800}, None),
        (FIGURES | {"28_": 28, "__10__": 10, "19.12_": 19.12, "7*": 7}, None),
        ({"3.5 lakh": 350_000, "1.2 crore": 12_000_000, "85000": 85_000}, None),
        ({"12万": 120_000, "8000": 8000, "3.5万": 35_000}, None),
        ({"Rs. 5,20,000": 520_000, "Rs.500": 500, "Rs 1,200": 1200}, None),
        ({"Rp 1.500.000": 1_500_000, "Rp. 2.250.000,50": 2_250_000.5, "Rp.900": 900}, None),
        ({"kr.500": 500, "750 kr.": 750}, None),
        ({"2 tahun 3 bulan": 27, "1 tahun": 12, "7 bulan": 7}, "months"),
        ({"menos de 1 año": 0, "2 años": 2, "más de 10 años": 11, "5 años o más": 5}, "years"),
        ({"0": 0, "1": 1, "2": 2, "3+": 3}, None),
        ({"$1,200.50": 1200.5, "$900": 900, "(35.00)": -35, "$2,000": 2000}, None),
        ({"1.200,50 €": 1200.5, "13,5": 13.5, "2,25": 2.25}, None),
        ({" 13.56%": 13.56, "7 %": 7, "9": 9}, None),
        (FIGURES | {"NaN": None, "nan": None}, None),
    ],
)
def test_figures_as_lenders_write_them_are_numbers_everywhere(cells, unit):
    reading = learn(cells)
    assert (reading.spec["type"], reading.spec.get("unit")) == ("number", unit)
    assert not reading.unreadable
    np.testing.assert_array_equal(reading.values[: len(cells)], np.array([*cells.values()], float))
    assert read_both_ways(model_of(reading.spec), list(cells)) == list(cells.values())


def test_another_unit_is_converted_or_refused_and_never_dropped():
    model = model_of(learn(["36 months", "60 months"]).spec)
    cells = ["3 years", "48", "1yr 6mo", "36 km", "1-3 years", "6 months 1 year", "36_", "5%"]
    assert read_both_ways(model, cells) == [36, 48, 18, *["refused"] * 5]


def test_a_few_cells_do_not_choose_the_unit_of_bare_figures():
    cells = [*FIGURES, "6 months"]
    assert "unit" not in learn(cells).spec
    assert learn(cells, "years_in_job").values[30] == 0.5


@pytest.mark.parametrize(
    "cells",
    [
        ["1st", "2nd", "3rd"],
        ["1A", "2A", "3A"],
        ["< 1 year", "1-3 years", "4-6 years", "7+ years"],
        ["A11", "A12", "A13"],
        ["1", "2", "other"],
        ["2 adults", "1 child", "3 dogs"],
    ],
)
def test_labels_with_figures_stay_labels(cells):
    assert learn(cells).spec["type"] == "category"


@pytest.mark.parametrize(
    ("word", "spellings"), [("never", ["NEVER ", "Never"]), ("-", ["–", " $ -  ", "--"])]
)
def test_a_word_in_most_rows_is_a_code(word, spellings):
    reading = learn([*FIGURES, *[word] * 200, *spellings])
    assert (list(reading.spec["special"]), reading.spec["min"]) == ([word], 0)
    code = reading.spec["special"][word]
    assert read_both_ways(model_of(reading.spec), [*spellings, "x"])[-2:] == [code, "refused"]


def test_never_is_an_answer_and_refused_is_a_blank():
    book = loans(1200)
    words = pl.when(pl.int_range(1200) % 2 == 0).then(pl.lit("never")).otherwise(pl.lit("refused"))
    book = book.with_columns(pl.col("income").cast(pl.String).fill_null(words))
    model = scorewright.train(book, "bad", network_limit=0)
    assert model.document.inputs["income"].stress_codes == ("refused",)
    assert model.score_table(book)["error"].null_count() == len(book)


def test_unreadable_cells_that_trained_a_model_score_but_are_never_approved():
    cells = [*list(FIGURES) * 9, "12..5", "#DIV/0!", "inf"]
    reading = read_column(pl.Series(cells), EVERY_MARKS[0], {}, keep=False, category=False)
    assert reading.unreadable == 3
    model = model_of(reading.spec)
    assert read_both_ways(model, [*cells[-3:], "1,200"])[2:] == [reading.values[-1], "refused"]
    assert model.score({"a": 3}).decision == "approve"
    for cell in (*cells[-3:], math.inf):
        result = model.score({"a": cell})
        assert (result.decision, [w.code for w in result.warnings]) == ("refer", ["unreadable"])


def test_number_overrules_the_guess_where_there_are_figures():
    assert learn(["1", "2", "other"], number=True).spec["special"].keys() == {"other"}
    assert learn(FIGURES, "branch_id", number=True).spec["type"] == "number"
    with pytest.raises(DataError, match="`a` cannot be a number"):
        learn(["own", "rent"], number=True)


@pytest.mark.parametrize("text", ["400", "400.00", " +400.0 ", "4e2"])
def test_plain_decimal_text_is_a_number(text):
    model = loan()
    assert model.score(GOOD | {"amount": text}) == model.score(GOOD | {"amount": 400})
    jsonschema.validate(GOOD | {"amount": text.strip()}, model.application_schema())


@pytest.mark.parametrize(
    "text",
    [
        "1,200",
        "45.000,00",
        "1 200",
        "$400",
        "400%",
        "4_00",
        "0x10",
        "٤٠٠",
        "inf",
        "1e999",
        "4\0",
        "-",
    ],
)
def test_other_text_is_refused_unless_training_saw_its_like(text):
    with pytest.raises(ApplicationError, match="`income` must"):
        loan().score(GOOD | {"income": text})


def test_a_point_before_three_digits_is_in_doubt_where_training_saw_decimal_commas():
    model = model_of({"type": "number", "decimal_separator": ","})
    assert model.read([{"a": "1,200"}, {"a": "1.20"}]).values[0].tolist() == [1.2, 1.2]
    with pytest.raises(ApplicationError, match="ambiguous"):
        model.score({"a": "1.200"})


@pytest.mark.parametrize(
    ("spec", "optional"),
    [
        ({"type": "number"}, True),
        ({"type": "number"}, False),
        ({"type": "category", "values": ["x"]}, True),
    ],
)
def test_missing_has_one_meaning(spec, optional):
    model, expected = model_of(spec | {"optional": optional}), None if optional else "refused"
    assert read_both_ways(model, ["NaN", "NA", " n/a", "", "null"]) == [expected] * 5
    assert read_both_ways(model, [math.nan]) == [expected]
    assert len(model.read([{"a": pd.NA}, {"a": np.float32("nan")}]).errors) == 2 * (not optional)


def test_a_category_has_one_reading():
    homes = model_of({"type": "category", "values": ["Kirac\u0131", "Ev sahibi", "ενοίκιο"]})
    assert read_both_ways(homes, ["KIRACI", "EV\u00a0SAHİBİ", "ΕΝΟΙΚΙΟ"]) == [0, 1, 2]  # noqa: RUF001
    branches = model_of({"type": "category", "values": ["1", "2"]})
    for cells in ([2.0, 7.0], [2, 7], ["2.0", "7"]):
        assert read_both_ways(branches, cells) == [1, -1]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from([*"1205,.-()$% '", "200", "EUR", "e"]), min_size=1, max_size=6),
    st.sampled_from(EVERY_MARKS),
)
def test_one_text_is_read_as_a_column_of_them_is(pieces, number_format):
    text = "".join(pieces).strip()
    try:
        figure = read_figure(text, number_format.separators)
    except AmbiguousError:
        figure = None
    (cell,) = read_numbers(pl.Series([text]), number_format).values
    assert cell == figure if figure is not None and math.isfinite(figure) else math.isnan(cell)


def test_full_width_letters_and_a_closing_point_make_no_other_category():
    cells = ["owner", "owner", "Owner.", "ｏｗｎｅｒ", "rent"]  # noqa: RUF001
    reading = learn(cells)
    assert reading.spec["values"] == ["owner", "rent"]
    assert read_both_ways(model_of(reading.spec), cells) == [0, 0, 0, 0, 1]
