"""The bodies of the scoring routes, checked by hand: pydantic would cost as much as scoring."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

import msgspec

from scorewright.document.dates import parse_day
from scorewright.errors import ErrorDetail, suggest
from scorewright_service.api.strict_json import (
    NotPlain,
    canonical,
    canonical_plain,
    field_error,
    limit_values,
    parse,
    parse_plain,
    parse_plain_list,
    path_to,
    unstorable_values,
)
from scorewright_service.errors import InvalidRequest, TooLarge
from scorewright_service.fields import MAX_TEXT
from scorewright_service.runtime.submission import Item
from scorewright_service.settings import Settings
from scorewright_service.usecases.scoring import Idempotency
from scorewright_service.web.problems import MAX_ERRORS

# Laws name about a dozen protected characteristics.
MAX_PROTECTED = 32

# Room for a caller's ids and notes. It is stored and sent back with every decision.
MAX_METADATA_BYTES = 16 * 2**10

_FIELDS = ("application", "reference", "protected", "as_of", "metadata")
_USUAL_FIELDS = frozenset(_FIELDS[:2])
_NESTING = frozenset({dict, list})


def read_single(
    body: bytearray, key: str | None, settings: Settings
) -> tuple[Item, Idempotency | None]:
    limit_values(body, settings.max_application_bytes)
    try:
        data = parse_plain(body)
    except NotPlain:
        data = parse(body, settings.max_application_bytes)
        return _item(data), _idempotency(key, b"single", [data], canonical)
    return _plain_item(data), _idempotency(key, b"single", [data], canonical_plain)


def read_batch(
    body: bytearray, key: str | None, settings: Settings
) -> tuple[list[Item], Idempotency | None]:
    limit_values(body, settings.max_body_bytes)
    try:
        rows = parse_plain_list(body, "items", settings.max_batch_items)
    except NotPlain:
        rows = None  # leaving this block frees what was parsed so far
    if rows is None:
        rows = _rows(body, settings)
        return [_item(row) for row in rows], _idempotency(key, b"batch", rows, canonical)
    return [_plain_item(row) for row in rows], _idempotency(key, b"batch", rows, canonical_plain)


def _rows(body: bytearray, settings: Settings) -> list[Any]:
    data, max_items = parse(body, settings.max_body_bytes), settings.max_batch_items
    if type(data) is not dict:
        raise InvalidRequest([field_error("body", "must be an object that holds `items`")])
    errors = list(islice(_unknown(data, ["items"]), MAX_ERRORS))
    rows = data.get("items")
    if type(rows) is not list:
        raise InvalidRequest([*errors, field_error("items", "must be given once, as a list")])
    if errors:
        raise InvalidRequest(errors)
    if len(rows) > max_items:
        raise TooLarge(f"a batch may hold at most {max_items} items; this one has {len(rows)}")
    return rows


def _idempotency(
    key: str | None, route: bytes, rows: Iterable[Any], encode: Callable[[Any], bytes]
) -> Idempotency | None:
    if key is None:
        return None
    if not 0 < len(key) <= MAX_TEXT:
        error = field_error("Idempotency-Key", f"must be 1 to {MAX_TEXT} characters")
        raise InvalidRequest([error])
    # The key, of which only a hash is stored, salts the body's hash against guessing.
    digest = hashlib.sha256(route + canonical(key))
    for row in rows:  # one call for a whole batch would hold the GIL too long
        digest.update(encode(row) + b"\n")
    return Idempotency(key, digest.hexdigest())


def _plain_item(data: Any) -> Item:
    """A flat application and its reference need no further look."""
    if type(data) is dict and _USUAL_FIELDS.issuperset(data):
        application, reference = data.get("application"), data.get("reference")
        is_flat = type(application) is dict and _NESTING.isdisjoint(map(type, application.values()))
        if is_flat and _is_short_text(reference):
            return Item(data["application"], reference)
    return _item(data)


def _item(data: Any) -> Item:
    errors: dict[str, ErrorDetail] = {}
    for found in _errors(data):
        if len(errors) < MAX_ERRORS:
            errors.setdefault(found.field, found)
    if errors:
        return Item({}, errors=tuple(errors.values()))
    as_of, metadata = data.get("as_of"), data.get("metadata")
    if metadata is not None and len(msgspec.json.encode(metadata)) > MAX_METADATA_BYTES:
        wrong = f"may take at most {MAX_METADATA_BYTES:,} bytes, as JSON without spaces"
        return Item({}, errors=(field_error("metadata", wrong),))
    try:
        day = None if as_of is None else parse_day(as_of)
    except ValueError as error:
        return Item({}, errors=(field_error("as_of", str(error), "wrong_type"),))
    return Item(data["application"], data.get("reference"), data.get("protected"), day, metadata)


def _errors(data: Any) -> Iterator[ErrorDetail]:
    if type(data) is not dict:
        yield from unstorable_values(data)
        yield field_error("application", 'must be sent in an object: {"application": {...}}')
        return
    for name, value in data.items():
        # An application's fields go by their own names, as they do in the library's errors.
        is_application = name == "application" and type(value) is dict
        yield from unstorable_values(value, "" if is_application else path_to("", name), 1)
    if type(data.get("application")) is not dict:
        yield field_error(
            "application", "is required, as an object of the model's inputs", "missing"
        )
    elif len(data) == 1:
        return
    yield from _unknown(data, _FIELDS)
    if not _is_short_text(data.get("reference")):
        yield field_error("reference", f"must be text of 1 to {MAX_TEXT} characters")
    if (protected := data.get("protected")) is not None:
        yield from _protected_errors(protected)


def _protected_errors(protected: Any) -> Iterator[ErrorDetail]:
    if type(protected) is not dict or len(protected) > MAX_PROTECTED:
        yield field_error("protected", f"must be an object of at most {MAX_PROTECTED} attributes")
        return
    for name, value in protected.items():
        field = path_to("protected", name)
        if not _is_short_text(name):
            yield field_error(field, f"must have a name of 1 to {MAX_TEXT} characters")
        elif not (isinstance(value, int | float) or _is_short_text(value)):
            yield field_error(field, f"must be a number, a boolean or 1 to {MAX_TEXT} characters")


def _is_short_text(value: Any) -> bool:
    return value is None or (type(value) is str and 0 < len(value) <= MAX_TEXT)


def _unknown(data: dict[str, Any], known: Iterable[str]) -> Iterator[ErrorDetail]:
    for name in islice((name for name in data if name not in known), MAX_ERRORS):
        hint = suggest(name, known)
        yield field_error(
            path_to("", name), f"is not a field of this request{hint}", "unknown_field"
        )
