import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

from tests.tables.scoring import loan_book

EXAMPLE = Path(__file__).parents[2] / "examples" / "dask_portfolio.py"


@pytest.mark.slow
def test_a_cluster_of_processes_gives_the_result_of_one_machine(tmp_path):
    model, frame = loan_book.model(), pl.DataFrame(loan_book.applications(60))
    model.save(tmp_path / "model.json")
    (tmp_path / "book").mkdir()
    # The first part has no failed row, so that its `error` column is all null.
    for index, part in enumerate([frame[:4], frame[4:30], frame[30:]]):
        part.write_parquet(tmp_path / "book" / f"{index}.parquet")
    command = [sys.executable, EXAMPLE, "model.json", "book", "scored"]
    subprocess.run(command, cwd=tmp_path, check=True, timeout=300)
    expected = model.score_table(frame)
    assert pl.read_parquet(tmp_path / "scored").select(expected.columns).equals(expected)
