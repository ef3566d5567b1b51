import csv
import io
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from scorewright.errors import DataError
from scorewright.formats.atomic import replacing
from scorewright.tables import sheet_writing
from scorewright.tables.reading import read_table
from scorewright.tables.writing import writer_for


def write(frame, path, numeric=()):
    writer = writer_for(path, frame.schema, numeric)
    with replacing(path) as draft, draft.open("wb") as file:
        writer.write(map(writer.encode, [frame.head(1), frame.slice(1)]), file)
    return path


@pytest.mark.parametrize("ending", [".csv", ".parquet", ".xlsx"])
def test_scores_and_text_read_back_exactly(tmp_path, ending):
    texts = ["007", 'a "b", <c> & é', "two\nlines", None, "12345678901234567890", " _x0041_\1"]
    scores = np.random.default_rng(1).uniform(0, 1, 600) ** 9 * 900
    frame = pl.DataFrame({"id": texts * 100, "score": scores})
    back = read_table(write(frame, tmp_path / f"out{ending}"))
    assert back.with_columns(pl.col("score").cast(pl.Float64)).equals(frame)
    assert [path.name for path in tmp_path.iterdir()] == [f"out{ending}"]


@pytest.mark.parametrize("ending", [".csv", ".parquet", ".xlsx"])
def test_a_table_without_rows_keeps_its_header(tmp_path, ending):
    frame = pl.DataFrame(schema={"id": pl.String, "score": pl.Float64})
    assert read_table(write(frame, tmp_path / f"out{ending}")).columns == ["id", "score"]


def test_formulas_stay_text_and_numbers_stay_numbers(tmp_path):
    formulas = ["=1+1", "+cmd|' /c x'!A0", "-2+3", "@SUM(A1)", "\t=1", " =1", "-A1", "-\n=1"]
    harmless = ["-1", "-1,5", "-1e-5", "+44 20 7946", "-13.5%", "-$5", "-5 EUR", "-", "a=b"]
    frame = pl.DataFrame({"=name": formulas + harmless})
    written = write(frame, tmp_path / "out.csv").read_text()
    assert [cell for (cell,) in csv.reader(io.StringIO(written))] == [
        *(f"'{cell}" for cell in ["=name", *formulas]),
        *harmless,
    ]
    assert read_table(write(frame, tmp_path / "out.xlsx")).equals(frame)


def test_excel_keeps_long_whole_numbers_and_leading_zeros(tmp_path):
    frame = pl.DataFrame({"id": [2**60 + 1, 5], "amount": ["0090", "1.5"], "ok": [True, None]})
    back = read_table(write(frame, tmp_path / "out.xlsx", numeric=["amount"]))
    assert back.rows() == [(2**60 + 1, "0090", "true"), (5, "1.5", None)]


def test_what_excel_cannot_hold_is_refused_and_the_old_file_stays(tmp_path, monkeypatch):
    path = tmp_path / "out.xlsx"
    path.write_text("earlier")
    monkeypatch.setattr(sheet_writing, "MAX_ROWS", 2)
    with pytest.raises(DataError, match="holds 2 rows"):
        write(pl.DataFrame({"a": [1, 2, 3]}), path)
    with pytest.raises(DataError, match="`a` has a cell longer"):
        write(pl.DataFrame({"a": ["x" * 32_768]}), path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


def test_an_unknown_ending_is_refused():
    with pytest.raises(DataError, match=r"cannot write `\.xls` files"):
        writer_for(Path("out.xls"), pl.Schema())
