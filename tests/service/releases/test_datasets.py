import hashlib

import pytest
from sqlalchemy import func, select

from scorewright_service.errors import Unavailable
from scorewright_service.store import dataset_files, datasets
from tests.service.releases.desk import loan_book, ok


def stored_pieces(people):
    with people.database.reading() as connection:
        return connection.scalar(select(func.count(datasets.pieces.c.data)))


def test_an_upload_is_described_listed_and_deleted(people):
    header, _, rows = loan_book(1000).encode().partition(b"\n")
    content, before = header + b"\n" + rows * 40, stored_pieces(people)
    made = ok(people.ann.post("/v1/datasets?name=Loans 2026", content=content), 201)
    assert (made["name"], made["created_by"]) == ("Loans 2026", "ann")
    assert made["contents"]["rows"] == 40_000
    assert made["contents"]["columns"] == ["income", "amount", "home", "bad"]
    assert made["contents"]["sha256"] == hashlib.sha256(content).hexdigest()
    assert ok(people.ann.get("/v1/datasets?limit=1"))["items"] == [made]
    assert stored_pieces(people) == before + 2
    ok(people.ann.delete(f"/v1/datasets/{made['id']}"), 204)
    ok(people.ann.get(f"/v1/datasets/{made['id']}"), 404)
    assert stored_pieces(people) == before


def test_a_deletion_that_was_cut_off_is_finished_by_its_retry(people, monkeypatch):
    def outage(*_):
        raise Unavailable("the database is unavailable")

    before = stored_pieces(people)
    path = people.ann.post("/v1/datasets", content=loan_book(30)).headers["location"]
    with monkeypatch.context() as patch:
        patch.setattr(dataset_files, "erase", outage)
        ok(people.ann.delete(path), 503)
    ok(people.ann.delete(path), 204)
    assert stored_pieces(people) == before
    ok(people.ann.delete("/v1/datasets/none"), 404)


@pytest.mark.parametrize("path", ["/outcomes/file", "/models", "/models/loan/report?target=bad"])
def test_no_route_reads_a_form_as_a_file(people, path):
    refusal = people.ann.post(f"/v1{path}", files={"file": b"reference,defaulted,observed_on\n"})
    assert "--data-binary" in ok(refusal, 400)["detail"]


@pytest.mark.parametrize(
    ("sent", "status", "said"),
    [
        ({"content": b""}, 422, "empty"),
        ({"content": b"income,amount\n"}, 422, "no rows"),
        ({"content": b"\x1f\x8b\x08 packed"}, 422, "compressed"),
        ({"content": b"a,b\n1,2\n", "params": {"encoding": "nonesuch"}}, 422, "encoding"),
        ({"files": {"file": b"a,b\n1,2\n"}}, 400, "--data-binary"),
        ({"content": b"1" * (2**21 + 1)}, 413, "at most"),
        ({"content": [b"1,2\n" * 2**16] * 9}, 413, "at most"),  # its length is not declared
    ],
)
def test_a_refused_upload_is_explained_and_leaves_nothing(people, sent, status, said):
    before = stored_pieces(people), ok(people.ann.get("/v1/datasets"))
    assert said in ok(people.ann.post("/v1/datasets", **sent), status)["detail"]
    assert (stored_pieces(people), ok(people.ann.get("/v1/datasets"))) == before
