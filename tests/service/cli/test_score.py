import signal
import subprocess
import sys
import time

import polars as pl
import pytest

import scorewright
from scorewright.formats import text
from scorewright.tables import reading
from scorewright.tables.reading import read_table
from scorewright.tables.scoring import files
from scorewright.tables.scoring.results import RESULT_SCHEMA
from scorewright.tables.writing import CsvWriter
from scorewright_service.cli import main
from tests.tables.scoring import loan_book

BOOK = "id,net_income,amount,rate,home\n007,2000,1200.5,13.5,rent\n=A1,,16000,3,owner\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    loan_book.model().save("model.json")
    (tmp_path / "book.csv").write_text(BOOK)
    return tmp_path


@pytest.fixture
def score(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["scorewright", "score", "model.json", *arguments])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code or 0, *capsys.readouterr()

    return run


def results(source):
    figures = {name: kind for name, kind in RESULT_SCHEMA.items() if kind == pl.Float64}
    return read_table(source).select(*RESULT_SCHEMA).cast(figures).drop("calibrated")


def test_rows_go_to_standard_output_as_typed_and_messages_to_standard_error(score):
    code, out, err = score("book.csv")
    header, first, second = out.splitlines()
    assert (code, header) == (0, ",".join([BOOK.split("\n")[0], *RESULT_SCHEMA]))
    assert first.startswith("007,2000,1200.5,13.5,rent,")
    assert second.startswith("'=A1,,16000,3,owner,decline,")
    assert "Above the limit" in second
    assert err.startswith("2 rows: ")
    assert "Above the limit" not in score("book.csv", "--no-reasons")[1]


@pytest.mark.parametrize(
    ("source", "target"),
    [("in.csv", "out.csv"), ("in.jsonl", "out.xlsx"), ("in.parquet", "out.parquet")],
)
def test_every_format_matches_the_library_bit_for_bit_across_chunks(
    score, monkeypatch, source, target
):
    monkeypatch.setattr(text, "BLOCK_CHARACTERS", 9_000)
    monkeypatch.setattr(reading, "_PARQUET_CHUNK_CELLS", 600)
    monkeypatch.setattr(files, "piece_rows", lambda _: 90)
    frame = pl.DataFrame(loan_book.applications(500))
    frame.write_csv("in.csv")
    frame.write_ndjson("in.jsonl")
    frame.write_parquet("in.parquet")
    code, out, err = score(source, "-o", target)
    assert (code, out) == (1, "")
    assert "and 19 more" in err
    expected = loan_book.model().score_table(frame).select(*RESULT_SCHEMA).drop("calibrated")
    assert results(target).rows() == expected.rows()


def test_a_long_file_has_the_bytes_that_polars_would_write(score, folder):
    frame = pl.DataFrame(loan_book.applications(3_000))
    frame = frame.filter(loan_book.model().score_table(frame)["score"].is_not_null())
    frame.write_csv("in.csv")
    assert score("in.csv")[1] == loan_book.model().score_table(frame).write_csv()


def test_a_continental_export_scores_like_the_clean_file(score, folder):
    (folder / "export.csv").write_bytes(
        "Kredite März\r\n\r\nID;Net Income;AMOUNT;Rate;Home\r\n"
        "007;2.000;1.200,50 €;13,5%;Rent \r\n;;;;\r\n8;n/a;16.000;3;OWNER\r\n".encode("cp1252")
    )
    code, out, _ = score("export.csv")
    assert code == 0
    assert results(out.encode()).equals(results(score("book.csv")[1].encode()))


def test_bad_rows_are_named_by_their_row_in_the_file_and_fail_alone(score, folder):
    rows = ['1,777,"7,777",3,rent', "", "2,777,7,777,3,rent", "3,777", "4,777,777,3,rent"]
    (folder / "bad.csv").write_text("\n".join([BOOK.split("\n")[0], *rows]))
    code, out, err = score("bad.csv")
    assert code == 1
    assert "row 2: `amount` is ambiguous" in err
    assert "row 4: the row has 6 cells and the header has 5" in err
    assert "row 5: the row has 2 cells and the header has 5\n" in err
    assert "777" not in err
    assert results(out.encode())["score"].is_null().to_list() == [True, True, True, False]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.csv"], "absent.csv"),
        (["short.csv"], "short.csv: the table has no column `home`"),
        (["book.csv", "-o", "./book.csv"], "would replace"),
        (["book.csv", "-o", "link.csv"], "would replace"),
        (["book.csv", "-o", "out.pdf"], "cannot write `.pdf`"),
        (["book.csv", "-o", "nowhere/out.csv"], "a folder that exists"),
    ],
)
def test_what_cannot_run_exits_with_2_and_changes_nothing(score, folder, arguments, message):
    (folder / "short.csv").write_text("net_income,amount,rate\n1,2,3\n")
    (folder / "link.csv").symlink_to("book.csv")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    code, out, err = score(*arguments)
    assert (code, out) == (2, "")
    assert message in err
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.parametrize(
    "stop", [signal.SIGTERM, pytest.param(signal.SIGINT, marks=pytest.mark.slow)]
)
def test_an_interrupted_run_leaves_the_earlier_file_and_no_draft(folder, stop):
    header, row, _ = BOOK.splitlines(keepends=True)
    (folder / "book.csv").write_text(header + row * 1_000_000)
    (folder / "out.csv").write_text("earlier")
    program = "from scorewright_service.cli import main; main()"
    arguments = ["score", "model.json", "book.csv", "-o", "out.csv"]
    with subprocess.Popen([sys.executable, "-c", program, *arguments]) as run:
        while run.poll() is None and not any(p.stat().st_size for p in folder.glob(".*/out.csv")):
            time.sleep(0.01)
        run.send_signal(stop)
    assert run.returncode == 128 + stop
    assert (folder / "out.csv").read_text() == "earlier"
    assert {path.name for path in folder.iterdir()} == {"model.json", "book.csv", "out.csv"}


@pytest.mark.parametrize(
    ("cell", "is_copied"),
    [(cell, True) for cell in ("", "a b ", "-", "-1.5", "+2e-05", "Zoë", "a=b", " a", "-5 EUR")]
    + [(cell, False) for cell in ("=A1", " =A1", "-e5", "+1+A1", "@a", "\tx", "-inf", '"a,b"')],
)
@pytest.mark.parametrize(
    "row", ["{},20,16000,3,rent,x", "1,20,16000,{},rent,x", "1,20,16000,3,rent,{}"]
)
def test_lines_are_copied_only_where_writing_their_cells_gives_the_same(
    score, folder, monkeypatch, row, cell, is_copied
):
    data = loan_book.model().document.to_data()
    data["inputs"]["net_income"]["reason"] = '=Too "low", we fear'
    scorewright.load(data).save("model.json")
    rows = row.format(cell) + "\n\n2,2000,n/a,3,owner,y\n3,20,16000,3,rent,z\n"
    (folder / "book.csv").write_text("id,net_income,amount,rate,home,score\n" + rows * 2)
    verdicts, can_copy = [], CsvWriter.can_copy
    monkeypatch.setattr(CsvWriter, "can_copy", lambda *given: verdicts.append(can_copy(*given)))
    by_cells = score("book.csv")[1]
    monkeypatch.setattr(CsvWriter, "can_copy", can_copy)
    assert (score("book.csv")[1], verdicts) == (by_cells, [is_copied])
    assert '"\'=Too ""low"", we fear"' in by_cells
