"""An erasure drops the applicant's rows from uploaded data sets, and no others."""

import gzip
import io
import json
import zipfile

import polars as pl
import pytest
import xlsxwriter
from sqlalchemy import select, update

from scorewright.tables.reading import read_table
from scorewright_service.store import datasets
from scorewright_service.tasks import sources
from tests.service.harness import SCORE, item
from tests.service.records.test_erasure import everything
from tests.service.releases.desk import ok

REFERENCES = [f"A-{1000 + number}" for number in range(60)]
BOOK = pl.DataFrame(
    {
        "Kunde": [*REFERENCES, "A-1042"],
        "name": [f"Zoë {n}" if n not in (42, 60) else "Quennell,\nQuirin" for n in range(61)],
        "amount": [1000.25 + number for number in range(61)],
    }
)


def written(write):
    file = io.BytesIO()
    write(file)
    return file.getvalue()


def workbook(file):
    with xlsxwriter.Workbook(file) as book:
        BOOK.write_excel(book, "Loans", position="A3")
        BOOK[40:45].write_excel(book, "Old")
        book.get_worksheet_by_name("Old").hide()


FILES = {
    "csv": BOOK.write_csv().encode(),
    "windows": f"Loans\n\n{BOOK.write_csv(separator=';', decimal_comma=True)}".replace(
        "\n", "\r\n"
    ).encode("cp1252"),
    "tsv": BOOK.write_csv(separator="\t").encode("utf-16"),
    "jsonl": BOOK.write_ndjson().encode(),
    "json": json.dumps(BOOK.to_dicts(), indent=1).encode(),
    "parquet": written(lambda file: BOOK.write_parquet(file, compression="uncompressed")),
    "gzip": gzip.compress(BOOK.write_csv().encode(), 0),
    "xlsx": written(workbook),
}


@pytest.fixture
def admin(server):
    return server.client("admin")


def upload(admin, content):
    return ok(admin.post("/v1/datasets", content=content), 201)["id"]


def erase(admin, status=201, **applicant):
    return ok(admin.post("/v1/erasures", json=applicant), status)


def table(database, id):
    upload = sources.read_upload(database, id)
    return read_table(upload.content, encoding=upload.file.encoding)


def test_the_rows_go_in_every_format_and_no_byte_stays(database, admin, tmp_path):
    ids = {kind: upload(admin, content) for kind, content in FILES.items()}
    untouched = ok(admin.get(f"/v1/datasets/{upload(admin, BOOK[:9].write_csv())}"))
    with database.writing() as connection:  # as release 0.1.1 stored them
        if "file" in datasets.table.c:
            connection.execute(update(datasets.table).values(file=None))

    answer = erase(admin, reference="A-1042")

    assert answer["erased"] == 0
    assert answer["datasets"] == [
        {"dataset": id, "rows": 2 + (kind == "xlsx"), "columns": ["Kunde"], "deleted": False}
        for kind, id in ids.items()
    ]
    for kind, id in ids.items():
        assert table(database, id).equals(read_table(FILES[kind]).remove(Kunde="A-1042")), kind
        assert ok(admin.get(f"/v1/datasets/{id}"))["contents"]["rows"] == 59
    assert ok(admin.get(f"/v1/datasets/{untouched['id']}")) == untouched
    with zipfile.ZipFile(io.BytesIO(sources.read_upload(database, ids["xlsx"]).content)) as book:
        assert not any(b"Quennell" in book.read(part) for part in book.namelist())
    left = everything(database, tmp_path)
    assert "A-1041" in left
    for trace in b"A-1042", b"Quennell", "Quennell".encode("utf-16-le"), FILES["xlsx"][-900:]:
        assert trace.decode("latin-1") not in left
    assert erase(admin, 200, reference="A-1042")["datasets"] == []

    for id in (*ids.values(), untouched["id"]):
        ok(admin.delete(f"/v1/datasets/{id}"), 204)
    with database.reading() as connection:
        assert not any(connection.scalars(select(datasets.pieces.c.data)))


def test_a_figure_is_sought_only_in_identifier_columns(database, admin):
    def book(header, more=""):
        rows = (f"{1000 + n},{1010 + n},{1042 + n % 2}{more and f',{1020 + n}'}" for n in range(60))
        return "\n".join([f"{header},amount,branch_id{more}", *rows])

    books = [book("Customer No."), book("reference", ",id"), book("Kundennummer")]
    ids = [upload(admin, each) for each in books]
    upload(admin, book("income"))
    ids.append(upload(admin, "loan_id,amount\n1042.0,5\n7.0,1042\n"))
    answer = erase(admin, reference="1042")
    assert [(each["dataset"], each["rows"]) for each in answer["datasets"]] == [
        (id, 1) for id in ids
    ]
    assert all("1042" in table(database, id)["amount"] for id in ids)


def test_rows_are_found_by_the_ids_of_the_decisions(database, admin):
    first, second, other = (
        ok(admin.post(SCORE, json=item() | {"reference": reference}))["decision_id"]
        for reference in ("A-1", "A-1", "A-2")
    )
    by_id = upload(admin, f"decision_id,bad\n{first},0\n{second},1\n{other},0\n")
    by_reference = upload(admin, "reference,bad\nA-1,0\n")

    assert [each["dataset"] for each in erase(admin, decision_id=first)["datasets"]] == [by_id]
    assert table(database, by_id)["decision_id"].to_list() == [second, other]
    assert [each["deleted"] for each in erase(admin, reference="A-1")["datasets"]] == [False, True]
    assert table(database, by_id)["decision_id"].to_list() == [other]
    ok(admin.get(f"/v1/datasets/{by_reference}"), 404)

    # The last decision of a reference is the last that leads to its rows.
    by_reference = upload(admin, "reference,bad\nA-2,0\nA-3,1\n")
    erase(admin, decision_id=other)
    assert table(database, by_reference)["reference"].to_list() == ["A-3"]


@pytest.mark.parametrize("decided", [True, False])
def test_a_legal_hold_keeps_the_rows(database, admin, decided):
    id = upload(admin, FILES["csv"])
    if decided:
        ok(admin.post(SCORE, json=item() | {"reference": "A-1042"}))
    hold = ok(admin.post("/v1/holds", json={"reference": "A-1042", "reason": "In court"}), 201)
    erase(admin, 409, reference="A-1042")
    assert table(database, id).height == 61
    ok(admin.delete(f"/v1/holds/{hold['id']}"), 204)
    erase(admin, reference="A-1042")
    assert table(database, id).height == 59
