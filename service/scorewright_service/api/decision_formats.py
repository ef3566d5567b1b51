"""How logged decisions are written out: as JSON, a page of them, or CSV."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import msgspec

from scorewright_service.usecases.decisions import Record
from scorewright_service.usecases.paging import Page

_FIGURES = ("probability_of_default", "match_index", "fuzzy_score", "neural_score")
_REASONS = 4
_COLUMNS = (
    *("decision_id", "decided_at", "model", "version", "caller", "reference", "decision", "score"),
    *_FIGURES,
    *(f"reason_{number + 1}" for number in range(_REASONS)),
    *("warnings", "review", "review_reason", "reviewer", "reviewed_at"),
    *("defaulted", "observed_on", "erased_at", "application", "protected", "release"),
    *("adjustment", "final_decision", "final_offer", "appeals", "as_of", "metadata"),
    *("grade", "offer"),
)
_FORMULA_STARTS = tuple("=+-@＝＋－＠")  # noqa: RUF001

_decode_fields = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode


def decision_json(record: Record) -> bytes:
    """The stored answer, untouched, with what the log knows besides; or an erased one's stub."""
    decision = record.decision
    later = {"review": record.review, "reviews": record.reviews, "outcome": record.outcome}
    logged = {"decided_at": decision.decided_at, "caller": decision.caller}
    logged |= {"release": decision.release, "final_decision": record.final_decision}
    logged |= {name: part for name, part in later.items() if part}
    if decision.answer is None or decision.application is None:
        stub = {
            "decision_id": decision.id,
            "model": decision.model,
            "version": decision.version,
            "decision": decision.decision,
            "score": decision.score,
            "erased_at": decision.erased_at,
        }
        return msgspec.json.encode(stub | logged)
    sent = {
        "application": msgspec.Raw(decision.application),
        "reference": decision.reference,
        "protected": msgspec.Raw(decision.protected or "null"),
    }
    answer = _decode_fields(decision.answer)
    if "offer" in answer or any(review.offer for review in record.reviews):
        logged["final_offer"] = record.final_offer(msgspec.json.decode(answer.get("offer", "null")))
    return msgspec.json.encode({**answer, **logged, **sent})


def page_json(page: Page[Record]) -> bytes:
    items = [msgspec.Raw(decision_json(record)) for record in page.items]
    return msgspec.json.encode({"items": items, "next_cursor": page.next_cursor})


def json_lines(pieces: Iterable[list[Record]]) -> Iterator[bytes]:
    return (b"".join(decision_json(record) + b"\n" for record in piece) for piece in pieces)


def csv_lines(pieces: Iterable[list[Record]]) -> Iterator[bytes]:
    """With the standard library's writer, because a serving worker does without Polars."""
    yield _csv([_COLUMNS])
    for piece in pieces:
        yield _csv([[_cell(row.get(name)) for name in _COLUMNS] for row in map(_flat, piece)])


def _csv(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()


def _flat(record: Record) -> dict[str, Any]:
    row: dict[str, Any] = msgspec.json.decode(decision_json(record))
    review = row.get("review", {})
    reasons = enumerate(row.get("reasons", ()), 1)
    return {
        **row,
        **row.get("outcome", {}),
        **review,
        **{f"reason_{number}": reason["text"] for number, reason in reasons},
        "decision": row["decision"],
        "review": review.get("decision"),
        "review_reason": review.get("reason"),
        **{n: msgspec.json.encode(row[n]).decode() for n in ("offer", "final_offer") if row.get(n)},
        "appeals": len(record.reviews[1:]),
        "warnings": "; ".join(warning["message"] for warning in row.get("warnings", ())),
        "application": record.decision.application,
        "protected": record.decision.protected,
        "metadata": msgspec.json.encode(row["metadata"]).decode() if "metadata" in row else None,
    }


def _cell(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS):
        return f"'{value}"
    return str(value).lower() if isinstance(value, bool) else value
