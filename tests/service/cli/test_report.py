import hashlib
import sys
from pathlib import Path

import pytest

from scorewright_service.cli import main
from tests.analysis.book import applications
from tests.models import loan


@pytest.fixture
def report(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    loan().save("model.yaml")
    applications(200, 1).write_csv("book.csv")

    def run(*arguments):
        words = ["scorewright", "report", "model.yaml", "book.csv", "--target", "bad", *arguments]
        monkeypatch.setattr(sys, "argv", words)
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code or 0, *capsys.readouterr()

    return run


def test_it_writes_the_report_and_prints_its_summary(report):
    code, out, _ = report("-o", "out.html", "--protected", "AGE")
    html = Path("out.html").read_text(encoding="utf-8")
    assert (code, "AUC 0." in out, "By <code>age</code>" in html) == (0, True, True)
    assert hashlib.sha256(Path("book.csv").read_bytes()).hexdigest() in html


def test_a_refused_row_is_named_and_fails_the_run(report):
    Path("book.csv").write_text(Path("book.csv").read_text() + "90,lots,900,rent,30,0\n")
    code, _, err = report("-o", "out.html")
    assert (code, "`amount` is not a number" in err, Path("out.html").exists()) == (1, True, True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-o", "book.csv"], "would replace"),
        (["-o", "out.pdf"], "the report is HTML"),
        (["-o", "out.html", "--protected", "agee"], "did you mean `age`"),
    ],
)
def test_it_refuses_with_the_cause_and_writes_nothing(report, arguments, cause):
    code, _, err = report(*arguments)
    assert (code, cause in err, list(Path().glob("out.*"))) == (2, True, [])
