"""A decision's application and answer, compressed together with a Zstandard dictionary.

Answers of one version share most of their text, which the dictionary holds once. Each decision is
still compressed by itself, so that it can be erased by itself. Dictionaries are kept for good, so
they are made from no applicant's data.
"""

import hashlib
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import zstandard
from sqlalchemy import Column, Connection, LargeBinary, Table, Text, select
from sqlalchemy.dialects import postgresql, sqlite

from scorewright_service.store import digests
from scorewright_service.store.bulk import select_in
from scorewright_service.store.schema import metadata
from scorewright_service.store.versions import Altered

table = Table(
    "dictionaries",
    metadata,
    Column("id", Text, primary_key=True),  # from its content
    Column("content", LargeBinary, nullable=False),
)

# What is packed starts with so many bytes of its dictionary's hash.
_ID_BYTES = 8

# A failover can lose a dictionary, and behind a pooler our connection may outlive that.
_RECHECK_SECONDS = 0.5

_LEVEL = 3  # with a dictionary, lower levels are no faster
_DICTIONARY_SAMPLES = 8  # its size, in samples

Texts = tuple[str, str]  # the application and the answer, neither of which holds a line break


class Dictionary:
    def __init__(self, samples: Sequence[Texts]) -> None:
        joined = _joined(samples)
        size = _DICTIONARY_SAMPLES * max(map(len, joined))
        # Given `k` and `d`, it does not try others, which would take a second.
        self._trained = zstandard.train_dictionary(
            size, joined, k=400, d=8, f=16, steps=1, level=_LEVEL
        )
        self._trained.precompute_compress(level=_LEVEL)
        self._content = self._trained.as_bytes()
        self._id = hashlib.sha256(self._content).digest()[:_ID_BYTES]

    def pack(self, connection: Connection, texts: Iterable[Texts]) -> list[bytes]:
        """Call this in the transaction that stores them."""
        if time.monotonic() > connection.info.get(self._id, 0):
            if select_in(connection, table.c.id, [self._id.hex()], "1"):
                connection.info[self._id] = time.monotonic() + _RECHECK_SECONDS
            else:
                self._store(connection)
        compressor = zstandard.ZstdCompressor(_LEVEL, self._trained, write_dict_id=False)
        # One call for all of them, since each gives up the GIL and must win it back.
        frames: Any = compressor.multi_compress_to_buffer(_joined(texts))
        return [self._id + frame for frame in frames]

    def _store(self, connection: Connection) -> None:
        dialect = sqlite if connection.dialect.name == "sqlite" else postgresql
        statement = dialect.insert(table).values(id=self._id.hex(), content=self._content)
        if connection.execute(statement.on_conflict_do_nothing().returning(table.c.id)).all():
            digests.DICTIONARIES.submit(connection, self._id.hex())


def _joined(texts: Iterable[Texts]) -> list[Any]:
    return ["\n".join(pair).encode() for pair in texts]


def unpack(connection: Connection, rows: Sequence[Sequence[Any]]) -> list[Sequence[Any]]:
    """Each row ends with an application, an answer and `packed`. This fills in the first two from
    the third, and drops that. Earlier releases packed nothing.
    """
    places = defaultdict(list)
    for place, row in enumerate(rows):
        if row[-1] is not None:
            places[row[-1][:_ID_BYTES]].append(place)
    found = [row[:-1] for row in rows]
    for id, theirs in places.items():
        frames = [rows[place][-1][_ID_BYTES:] for place in theirs]
        for place, texts in zip(theirs, _decompress(connection, id, frames), strict=True):
            *start, application, answer = found[place]
            found[place] = (*start, application or texts[0], answer or texts[2])
    return found


def _decompress(connection: Connection, id: bytes, frames: list[Any]) -> list[tuple[str, ...]]:
    try:
        content = connection.scalar(select(table.c.content).where(table.c.id == id.hex()))
        decompressor = zstandard.ZstdDecompressor(zstandard.ZstdCompressionDict(content))
        texts: Any = decompressor.multi_decompress_to_buffer(frames)
        return [str(text, "utf-8").partition("\n") for text in texts]
    except (zstandard.ZstdError, AttributeError, TypeError, ValueError):
        raise Altered(
            "a decision has been altered in the database, and cannot be read; "
            "`scorewright audit` names it"
        ) from None
