"""Reading JSON so that what is scored, stored and read back is what the caller meant.

Parsers disagree about repeated keys and NaN, and PostgreSQL cannot store NUL or half of a surrogate
pair. `parse` lets these through, and `unstorable_values` names the field of each.
Most bodies have none, and `parse_plain` reads those several times as fast.
"""

import json
import sys
from collections.abc import Iterator
from typing import Any

import msgspec

from scorewright.document.base import UNSTORABLE
from scorewright.errors import ErrorDetail
from scorewright_service.errors import Malformed, TooLarge

# A model document, the deepest thing that we take, nests about ten levels.
MAX_DEPTH = 32
_TOO_DEEP = f"the body nests more than {MAX_DEPTH} levels deep"

# A real field takes more than this with its name. 16 MB of `[],` would take seconds and 400 MB.
_BYTES_PER_VALUE = 16

# Longer than any real field's name; an error need not send a megabyte of one back.
_SHOWN_CHARACTERS = 100

_LARGEST = sys.float_info.max
_EXACT_INTEGERS = 2**53

_REPEATED = ("repeated",)  # stands for a repeated key's value; JSON itself yields no tuples


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        members = {}
        for key, value in pairs:
            members[key] = _REPEATED if key in members else value
    return members


def _number(text: str) -> float:
    """90.0 and 9e1 are 90, so that a retry through another JSON library is the same body."""
    number = float(text)
    return int(number) if number.is_integer() and abs(number) < _EXACT_INTEGERS else number


def _integer(text: str) -> int:
    """In Python, so that the parser lets other threads run between numbers."""
    return int(text)


_decode = json.JSONDecoder(
    object_pairs_hook=_object, parse_float=_number, parse_int=_integer
).decode
_encode = json.JSONEncoder(sort_keys=True, separators=(",", ":"), check_circular=False).encode


def _with_integers(value: Any) -> Any:
    """As `_number`, in place. Calling that for every number would take four times as long."""
    for key, member in value.items() if type(value) is dict else enumerate(value):
        kind = type(member)
        if kind is float:
            if member.is_integer() and abs(member) < _EXACT_INTEGERS:
                value[key] = int(member)
        elif kind is dict or kind is list:
            _with_integers(member)
    return value


_decode_plain = msgspec.json.Decoder().decode
_encode_plain = msgspec.json.Encoder().encode
_encode_plain_sorted = msgspec.json.Encoder(order="sorted").encode
_split = msgspec.json.Decoder(dict[str, list[msgspec.Raw]]).decode
_DIGITS_AS_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)
_LONG_NUMBER = b"0" * 64


class NotPlain(Exception):
    """The text may be no JSON, or may hold what cannot be stored. `parse` will tell."""


def parse_plain(text: bytes | bytearray) -> Any:
    """What `parse` gives, if `unstorable_values` could object to nothing in that but its depth."""
    # Escapes may stand for NUL, or for a colon. A search for one byte is far quicker.
    if b"\\" in text and (b"\\u0000" in text or b"\\u003" in text):
        raise NotPlain
    if _LONG_NUMBER in text.translate(_DIGITS_AS_ZEROS):
        raise NotPlain
    try:
        value = _decode_plain(text)
        again = _encode_plain(value)
        if again.count(b":") == text.count(b":"):  # or a key was repeated
            return _with_integers([value])[0] if b".0" in again else value
    except (ValueError, msgspec.DecodeError, RecursionError):
        pass
    raise NotPlain


def parse_plain_list(body: bytes | bytearray, name: str, most: int) -> list[Any]:
    """The list that is an object's one member. One call for it all would hold the GIL too long."""
    try:
        members = _split(body)
    except (ValueError, msgspec.DecodeError, RecursionError):
        raise NotPlain from None
    if list(members) != [name] or len(members[name]) > most:
        raise NotPlain
    values, colons = [], 1
    for text in map(bytes, members[name]):
        values.append(parse_plain(text))
        colons += text.count(b":")
    if colons != body.count(b":"):
        raise NotPlain
    return values


def canonical_plain(value: Any) -> bytes:
    """`canonical`, of what `parse_plain` gave. The encoders differ in escapes and exponents."""
    text = _encode_plain_sorted(value)
    differs = b"\x7f" in text or b"0.0000" in text or b"0e" in text.translate(_DIGITS_AS_ZEROS)
    return text if text.isascii() and not differs else canonical(value)


def limit_values(body: bytes | bytearray, max_bytes: int) -> None:
    """`max_bytes`, the route's limit on a body, also sets how many values one may hold."""
    most = max_bytes // _BYTES_PER_VALUE
    if len(body) > most and sum(map(body.count, b",[{")) > most:
        raise TooLarge(f"the body of this request may hold at most {most} values")


def parse(body: bytes | bytearray, max_bytes: int) -> Any:
    limit_values(body, max_bytes)
    try:
        return _decode(body.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise Malformed(f"the body is not UTF-8 text (byte {error.start + 1})") from None
    except json.JSONDecodeError as error:
        raise Malformed(f"the body is not JSON: {error}") from None
    except ValueError:
        raise Malformed("the body holds a number of thousands of digits") from None
    except RecursionError:
        raise Malformed(_TOO_DEEP) from None


def canonical(value: Any) -> bytes:
    """The same bytes for the same JSON, whatever its spacing and order of keys, valid or not."""
    return _encode(value).encode()


def unstorable_values(value: Any, field: str = "", depth: int = 0) -> Iterator[ErrorDetail]:
    """What cannot be stored faithfully in a parsed value, each under its dotted path."""
    kind = type(value)
    if kind is dict or kind is list:
        if depth >= MAX_DEPTH:
            raise Malformed(_TOO_DEEP)
        for key, member in value.items() if kind is dict else enumerate(value):
            if isinstance(key, str) and not key.isprintable() and UNSTORABLE.search(key):
                yield field_error(path_to(field, key), "has NUL or a lone surrogate in its name")
            if not _is_plain(member):
                yield from unstorable_values(member, path_to(field, key), depth + 1)
    elif value is _REPEATED:
        yield field_error(field, "is given more than once", "repeated")
    elif not _is_plain(value):
        wrong = "holds NUL or a lone surrogate" if kind is str else "must be a finite number"
        yield field_error(field or "body", wrong)


def _is_plain(value: Any) -> bool:
    kind = type(value)
    if kind is int or kind is float:
        return bool(abs(value) <= _LARGEST)
    if kind is str:
        return bool(value.isprintable() or not UNSTORABLE.search(value))
    return value is None or kind is bool


def path_to(field: str, key: str | int) -> str:
    shown = str(key)[:_SHOWN_CHARACTERS]
    if not shown.isprintable():
        shown = shown.encode("unicode_escape").decode()
    return f"{field}.{shown}" if field else shown


def field_error(field: str, wrong: str, code: str = "invalid") -> ErrorDetail:
    return ErrorDetail(field, f"`{field}` {wrong}", code)
