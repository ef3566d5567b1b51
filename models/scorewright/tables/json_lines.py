"""JSON Lines, and a JSON array of objects. Values become text, to be typed like any other cell."""

import json
from collections.abc import Collection, Iterable, Iterator
from typing import Any

import msgspec
import polars as pl

from scorewright.errors import DataError
from scorewright.formats.text import Text, refuse_long_lines
from scorewright.tables.chunks import Chunk, Source
from scorewright.tables.columns import name_key
from scorewright.tables.layout import MAX_COLUMNS

# An array is parsed whole, into about ten times its size in memory.
MAX_ARRAY_CHARACTERS = 50_000_000
# Every key is a column of every row, so a short file of ever new keys could fill memory.
_MAX_CELLS_PER_VALUE = 20
_SMALL_TABLE_CELLS = 1_000_000

Record = dict[str, Any]


class _RepeatedKeyError(ValueError):
    pass


def _without_repeats(pairs: list[tuple[str, Any]]) -> Record:
    record = dict(pairs)
    if len(record) < len(pairs):
        raise _RepeatedKeyError
    return record


_decode = json.JSONDecoder(
    object_pairs_hook=_without_repeats, parse_float=str, parse_int=str, parse_constant=str
).decode
_decode_keys = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode


def open_json_lines(text: Text, expect: Collection[str]) -> Source:
    def chunks() -> Iterator[Chunk]:
        # A key may first appear on the last line, so the columns take a pass of their own.
        keys = _keys_of(_skim(line) for lines, _ in text.blocks() for line in lines.to_list())
        for rows, progress in _blocks(text):
            yield _chunk(rows, keys, expect, progress)

    return Source(chunks(), ",", text.notes)


def open_json_array(text: Text, expect: Collection[str]) -> Source:
    whole = ""
    for lines, _ in text.blocks():
        whole += lines.str.join("\n").item()
        if len(whole) > MAX_ARRAY_CHARACTERS:
            raise DataError(
                f"a JSON array may have {MAX_ARRAY_CHARACTERS:,} characters; save it as JSON Lines"
            )
    try:
        items = _decode(whole)
    except _RepeatedKeyError:
        raise DataError("an object in the JSON array has the same key twice") from None
    except (ValueError, RecursionError) as error:
        raise DataError(f"the file is not a valid JSON array: {error}") from None
    rows = {number: _as_record(item) for number, item in enumerate(items, 1)}
    return Source(iter([_chunk(rows, _keys_of(rows.values()), expect, 1.0)]), ",", text.notes)


def _blocks(text: Text) -> Iterator[tuple[dict[int, Record | str], float]]:
    """For each row number, its object or why it has none."""
    first = 1
    for lines, progress in text.blocks():
        refuse_long_lines(lines)
        numbered = enumerate(lines.to_list(), first)
        yield {number: _read_line(line) for number, line in numbered if line.strip()}, progress
        first += len(lines)


def _skim(line: str) -> Record | str:
    """A line's keys. msgspec is faster than `json`, but misses repeated keys and refuses NaN."""
    try:
        return _decode_keys(line)
    except (ValueError, RecursionError):
        return _read_line(line)


def _read_line(line: str) -> Record | str:
    try:
        return _as_record(_decode(line))
    except _RepeatedKeyError:
        return "the row has the same key twice"
    except (ValueError, RecursionError):
        return "the row is not valid JSON"


def _as_record(item: object) -> Record | str:
    return item if isinstance(item, dict) else "the row is not a JSON object"


def _keys_of(rows: Iterable[Record | str]) -> list[str]:
    keys: Record = {}
    height = filled = 0
    for row in rows:
        height += 1
        if isinstance(row, dict):
            keys.update(row)
            filled += len(row)
        if len(keys) > MAX_COLUMNS:
            raise DataError(f"the table has more than {MAX_COLUMNS:,} columns")
    if not keys:
        raise DataError("the file holds no row; JSON Lines has one whole object on each line")
    if height * len(keys) > filled * _MAX_CELLS_PER_VALUE + _SMALL_TABLE_CELLS:
        raise DataError("the rows share too few keys to make a table")
    return list(keys)


def _chunk(
    rows: dict[int, Record | str], keys: list[str], expect: Collection[str], progress: float
) -> Chunk:
    errors = {number: row for number, row in rows.items() if isinstance(row, str)}
    records = [{} if isinstance(row, str) else row for row in rows.values()]
    for other, name in _other_spellings(keys, expect):
        for record in records:
            if other in record:
                record.setdefault(name, record[other])
    columns = {_as_cell(key): _column([record.get(key) for record in records]) for key in keys}
    return Chunk(pl.DataFrame(columns), pl.Series(list(rows), dtype=pl.Int64), errors, progress)


def _other_spellings(keys: list[str], expect: Collection[str]) -> list[tuple[str, str]]:
    """`Income` in some rows and `income` in others are one input, which is missing in neither."""
    expected = set(expect)
    names = {name_key(key): key for key in keys if key in expected}
    others = (key for key in keys if key not in expected)
    return [(key, names[name_key(key)]) for key in others if name_key(key) in names]


def _column(values: list[Any]) -> pl.Series:
    try:
        return pl.Series(values, dtype=pl.String)
    except (TypeError, UnicodeError):
        return pl.Series([None if v is None else _as_cell(v) for v in values], dtype=pl.String)


def _as_cell(value: object) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text.encode(errors="replace").decode()  # JSON can spell half of a surrogate pair
