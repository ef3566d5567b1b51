"""Each kind of tampering with each kind of record is caught, and the record is named."""

import re
from datetime import timedelta

import pytest
from sqlalchemy import JSON, Boolean, Date, Double, Integer, LargeBinary, select, text

from scorewright_service.store import decisions, digests, history, outcomes, seals
from scorewright_service.store.outcomes import Loan, Outcome
from scorewright_service.store.schema import UtcTime, metadata, now
from scorewright_service.usecases.erasure import _erase
from tests.service.audit.books import filled, findings, seal_rest, tampering
from tests.service.conftest import KINDS, empty_database
from tests.service.records.logbook import DAY, START

APPROVE = "UPDATE decisions SET decision = 'approve' WHERE id = :declined"
EMPTY = (
    "UPDATE decisions SET erased_at = decided_at, salt = NULL, reference = NULL, packed = NULL, "
    "reference_bucket = NULL, protected = NULL, application = NULL, answer = NULL "
    "WHERE id = :declined"
)


@pytest.fixture(scope="module", params=KINDS)
def books(request, tmp_path_factory):
    with filled(empty_database(request, tmp_path_factory.mktemp("books"))) as books:
        yield books


@pytest.fixture
def intruder(books):
    with tampering(books.database) as connection:
        yield connection


def run(connection, books, *statements):
    for statement in statements:
        assert connection.execute(text(statement), books.ids).rowcount, statement


def named(books, *expected):
    return {(kind, key.format(**books.ids), change) for kind, key, change in expected}


def test_reviews_corrections_erasure_and_retention_leave_it_intact(books):
    for kept in books.seals:
        assert findings(books.database, kept) == set()


def other_value(column, value):
    """As close to the stored value as the column allows."""
    kinds = {
        Boolean: lambda: not value,
        Double: lambda: value + 1e-12,
        Integer: lambda: (value or 0) + 70,
        UtcTime: lambda: (value or START) + timedelta(microseconds=1),
        Date: lambda: value + timedelta(1),
        LargeBinary: lambda: (value or b"") + b"\0",
        JSON: lambda: [value],
    }
    return kinds.get(type(column.type), lambda: (value or "") + " ")()


@pytest.mark.parametrize(
    ("name", "where", "kind", "key"),
    [
        ("decisions", "id = :declined", "decision", "{declined}"),
        ("decisions", "id = :erased", "decision", "{erased}"),
        ("reviews", "decision_id = :appealed AND number = 2", "review", "{appealed}/2"),
        ("reviews", "decision_id = :erased AND number = 1", "review", "{erased}/1"),
        ("outcomes", "decision_id = :appealed", "outcome", "{appealed}"),
        ("corrected_outcomes", "id = 1", "outcome", "{appealed}"),
        ("versions", "version = 1", "version", "loan/1"),
        ("approvals", "id = 1", "approval", "loan/1/1"),
        ("history", "id = 2", "history entry", "2"),
        ("dictionaries", "TRUE", "dictionary", "{id}"),
        ("reads", "action = 'read'", "read", "{id}"),
    ],
)
def test_a_change_to_any_column_is_named(books, intruder, name, where, kind, key):
    """A new column fails this until it is sealed, or is listed here as one that need not be."""
    unsealed = {"decisions.idempotency_key_hash", "corrected_outcomes.id"}
    guarded = {"versions.model"}  # by a foreign key
    table, chosen = (
        metadata.tables[name],
        text(re.sub(r":(\w+)", r"'{\1}'", where).format(**books.ids)),
    )
    row = intruder.execute(select(table).where(chosen)).one()._asdict()
    key = key.format(**books.ids, id=row.get("id"))
    for column in table.columns:
        if str(column) in unsealed | guarded:
            continue
        with intruder.begin_nested() as savepoint:
            change = {column.name: other_value(column, row[column.name])}
            intruder.execute(table.update().where(chosen).values(change))
            assert (kind, key) in {each[:2] for each in findings(intruder)}, column
            savepoint.rollback()


def copy_of(table, where, **changes):
    values = ", ".join(changes.get(each.name, each.name) for each in metadata.tables[table].c)
    names = ", ".join(metadata.tables[table].c.keys())
    return f"INSERT INTO {table} ({names}) SELECT {values} FROM {table} WHERE {where}"


CASES = {
    "a decline rewritten": ([APPROVE], ("decision", "{declined}", "altered")),
    "an application rewritten": (
        ["UPDATE decisions SET application = '{}' WHERE id = :declined"],
        ("decision", "{declined}", "content"),
    ),
    "a referral kept from the queue": (
        ["UPDATE decisions SET reviewed = TRUE WHERE id = :waiting"],
        ("decision", "{waiting}", "disagrees"),
    ),
    "a decision removed": (
        ["DELETE FROM decisions WHERE id = :declined"],
        ("decision", "{declined}", "removed"),
    ),
    "a decision removed from under its reviews": (
        ["DELETE FROM decisions WHERE id = :appealed"],
        ("decision", "{appealed}", "removed"),
    ),
    "a stub removed": (
        ["DELETE FROM decisions WHERE id = :expired"],
        ("decision", "{expired}", "removed"),
    ),
    "a decision slipped in": (
        [copy_of("decisions", "id = :plain", id="'0'")],
        ("decision", "0", "slipped in"),
    ),
    "an appeal removed": (
        ["DELETE FROM reviews WHERE decision_id = :appealed AND number = 2"],
        ("review", "{appealed}/2", "removed"),
    ),
    "a review slipped in": (
        [copy_of("reviews", "decision_id = :appealed AND number = 2", decision_id=":declined")],
        ("review", "{declined}/2", "slipped in"),
    ),
    "a review's reason erased": (
        ["UPDATE reviews SET erased = TRUE, reason = NULL WHERE number = 1"],
        ("review", "{appealed}/1", "content"),
    ),
    "a default undone": (
        ["UPDATE outcomes SET defaulted = FALSE"],
        ("outcome", "{appealed}", "altered"),
    ),
    "a default removed": (["DELETE FROM outcomes"], ("outcome", "{appealed}", "removed")),
    "every outcome removed": (
        ["DELETE FROM outcomes", "DELETE FROM corrected_outcomes"],
        ("outcome", "{appealed}", "removed"),
    ),
    "a default swapped with what it corrected": (
        [
            "INSERT INTO corrected_outcomes SELECT 99, decision_id, defaulted, observed_on, "
            "recorded_by, recorded_at FROM outcomes",
            "UPDATE outcomes SET (defaulted, observed_on, recorded_at) = "
            "(SELECT defaulted, observed_on, recorded_at FROM corrected_outcomes WHERE id = 1)",
            "DELETE FROM corrected_outcomes WHERE id = 1",
        ],
        ("outcome", "{appealed}", "altered"),
    ),
    "an outcome slipped in": (
        [copy_of("outcomes", "TRUE", decision_id=":plain")],
        ("outcome", "{plain}", "slipped in"),
    ),
    "an earlier outcome doubled": (
        [copy_of("corrected_outcomes", "id = 1", id="99")],
        ("outcome", "{appealed}", "slipped in"),
    ),
    "a version removed": (["DELETE FROM versions"], ("version", "loan/1", "removed")),
    "a version slipped in": (
        [copy_of("versions", "TRUE", version="2")],
        ("version", "loan/2", "slipped in"),
    ),
    "an approval removed": (["DELETE FROM approvals"], ("approval", "loan/1/1", "removed")),
    "an approval slipped in": (
        [copy_of("approvals", "TRUE", id="2")],
        ("approval", "loan/1/2", "slipped in"),
    ),
    "history removed": (["DELETE FROM history WHERE id = 1"], ("history entry", "1", "removed")),
    "history slipped in": (
        [copy_of("history", "id = 1", id="99")],
        ("history entry", "99", "slipped in"),
    ),
    "a read slipped in": ([copy_of("reads", "TRUE", id="'0'")], ("read", "0", "slipped in")),
    "a forged erasure": ([EMPTY], ("decision", "{declined}", "erased")),
    "a forged erasure over a change": ([APPROVE, EMPTY], ("decision", "{declined}", "altered")),
    "a forged retention": (
        [
            EMPTY,
            copy_of(
                "history",
                "action = 'retention_run'",
                id="99",
                details="""'{"before": "2030-01-01T00:00:00+00:00"}'""".replace(":", r"\:"),
            ),
        ],
        ("decision", "{declined}", "erased"),
        ("history entry", "99", "slipped in"),
    ),
    "a seal's time changed": (
        ["UPDATE seals SET sealed_at = '2020' WHERE number = 2"],
        ("seal", "2", "altered"),
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_just_what_was_tampered_with_is_named(books, intruder, case):
    statements, *expected = CASES[case]
    run(intruder, books, *statements)
    assert findings(intruder) == named(books, *expected)


def test_a_removed_read_is_named(books, intruder):
    id = intruder.scalar(text("DELETE FROM reads RETURNING id"))
    assert findings(intruder) == {("read", id, "removed")}


@pytest.mark.parametrize(
    ("change", "seen"),
    [
        (APPROVE, "altered"),
        ("UPDATE decisions SET protected = '{}' WHERE id = :declined", "content"),
    ],
)
def test_a_true_erasure_hides_no_earlier_change(books, intruder, change, seen):
    run(intruder, books, change)
    erased = _erase(intruder, [books.ids["declined"]], urgent=True)
    history.record(intruder, "admin", "applicant_erased", decisions=erased)
    assert findings(intruder) == named(books, ("decision", "{declined}", seen))


def test_an_erasure_added_to_the_chain_must_be_in_the_history_too(books, intruder):
    _erase(intruder, [books.ids["declined"]], urgent=True)
    seal_rest(intruder)
    assert findings(intruder) == named(books, ("decision", "{declined}", "erased"))


def test_sealing_a_changed_record_again_does_not_overrule_its_first_seal(books, intruder):
    run(intruder, books, APPROVE, "UPDATE outcomes SET defaulted = FALSE")
    digests.DECISIONS.submit(intruder, books.ids["declined"])
    entries = digests.outcome_entries(intruder.execute(digests.OUTCOMES[1]))
    seals.submit(intruder, digests.OUTCOME, entries)
    seal_rest(intruder)
    expected = ("decision", "{declined}", "altered"), ("outcome", "{appealed}", "removed")
    assert findings(intruder) == named(books, *expected)


def test_a_true_correction_hides_no_earlier_change(books, intruder):
    id = books.ids["appealed"]
    run(intruder, books, "UPDATE outcomes SET defaulted = FALSE")
    outcomes.retire(intruder, [id])
    outcomes.add_all(intruder, [(Loan(id, "loan", 1, 0.0), Outcome(False, DAY, "admin", now()))])
    assert findings(intruder) == {("outcome", id, "altered")}


def test_a_seal_taken_from_the_chain_is_named_with_its_records(books, intruder):
    run(intruder, books, "DELETE FROM seals WHERE number = 2")
    unsealed = {("decision", id, "slipped in") for id in books.ids.values()}
    unsealed.add(("dictionary", intruder.scalar(text("SELECT id FROM dictionaries")), "slipped in"))
    assert findings(intruder) == {("seal", "2", "removed"), *unsealed}


def test_a_change_made_in_its_seal_too_breaks_the_next(books, intruder):
    second = seals.table.c.number == 2
    run(intruder, books, APPROVE)
    entries = intruder.scalar(select(seals.table.c.entries).where(second))
    own = bytes.fromhex(books.ids["declined"])
    entries = seals.pack(
        [
            each.replace(b"decline", b"approve") if own in each else each
            for each in seals.unpack_seal(entries)
        ]
    )
    intruder.execute(seals.table.update().where(second).values(entries=entries))
    assert findings(intruder) == {("seal", "2", "altered")}
    hash = seals.hash_of(books.seals[0].hash, *books.seals[1][:2], entries)
    intruder.execute(seals.table.update().where(second).values(hash=hash))
    assert findings(intruder) == {("seal", "3", "altered")}


def test_a_rebuilt_chain_passes_alone_and_fails_against_any_kept_seal(books, intruder):
    run(intruder, books, APPROVE, "DELETE FROM seals")
    digests.seal_existing(intruder)
    assert findings(intruder) == set()
    assert all(findings(intruder, kept) == {"not in the chain"} for kept in books.seals)


def test_a_chain_cut_short_with_its_records_fails_against_a_kept_seal(books, intruder):
    [id] = decisions.new_ids(now(), 1)
    decisions.add_all(intruder, [decisions.find(intruder, books.ids["declined"])._replace(id=id)])
    kept = seal_rest(intruder)
    run(intruder, books, f"DELETE FROM seals WHERE number = {kept.number}")
    assert findings(intruder) == {("decision", id, "slipped in")}
    run(intruder, books, f"DELETE FROM decisions WHERE id = '{id}'")
    assert findings(intruder) == set()
    assert findings(intruder, kept) == {"not in the chain"}


@pytest.mark.parametrize(
    "entries",
    [
        b"\xc1",
        seals.pack((digests.NEW_DECISIONS, (bytes(16), [[1]], [b""]))),
        seals.pack((digests.NEW_DECISIONS, (bytes(16), [["text"]] * 10, [b""]))),
    ],
    ids=["no MessagePack", "too few columns", "wrong types"],
)
def test_unreadable_entries_are_findings(books, intruder, entries):
    intruder.execute(seals.unsealed.insert(), {"id": 77, "entries": entries})
    assert findings(intruder) == {("unsealed entry", "77", "altered")}
    seal_rest(intruder)
    assert findings(intruder) == {("seal", "4", "altered")}
