"""Compressed decisions read back byte for byte, whatever became of their dictionary."""

import pytest
from sqlalchemy import delete, select, update

from scorewright_service.runtime import answers
from scorewright_service.runtime.submission import Item
from scorewright_service.store import decisions, packing
from scorewright_service.store.versions import Altered
from tests.service.audit.books import findings
from tests.service.harness import count
from tests.service.records.logbook import APPROVED, applicants, log


def read_back(database, made):
    return database.read(decisions.find_all, [each.id for each in made])


def test_they_take_under_a_third_of_their_text_and_read_back_the_same(service, database):
    made = log(service, applicants(50))
    with database.reading() as connection:
        rows = connection.execute(select(*decisions.TEXTS)).all()
    assert {row[:2] for row in rows} == {(None, None)}
    texts = sum(len(each.application + each.answer) for each in made)
    assert sum(len(row.packed) for row in rows) < texts / 3
    made += log(service, [Item(APPROVED | {"home": "Łódź\n😀"}, metadata={"a\n": "\u2028" * 5000})])
    assert read_back(database, made) == made


def test_a_lost_dictionary_is_stored_again_and_an_altered_one_is_named(
    service, database, monkeypatch
):
    monkeypatch.setattr(packing, "_RECHECK_SECONDS", 0)
    made = log(service, applicants(1)) + log(service, applicants(1))
    with database.writing() as connection:
        id = connection.scalar(delete(packing.table).returning(packing.table.c.id))
    with pytest.raises(Altered, match="scorewright audit"):
        read_back(database, made)
    assert findings(database) == {("dictionary", id, "removed")}
    made += log(service, applicants(1))
    assert (read_back(database, made), findings(database)) == (made, set())
    with database.writing() as connection:
        connection.execute(update(packing.table).values(content=b"other"))
    with pytest.raises(Altered):
        read_back(database, made)
    assert findings(database) == {("dictionary", id, "altered")}


def test_a_model_without_a_dictionary_still_decides(service, database, monkeypatch):
    monkeypatch.setattr(answers, "_samples", lambda _: 1 / 0)
    made = log(service, applicants(3))
    assert (read_back(database, made), count(database, packing.table)) == (made, 0)
    assert findings(database) == set()
