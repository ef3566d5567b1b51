"""A table inside a zip or gzip file."""

import gzip
import io
import re
import zipfile
import zlib
from pathlib import PurePosixPath
from typing import IO, BinaryIO

from scorewright.errors import DataError

# Tables pack to between a third and a thirtieth of their size.
MAX_RATIO = 100
ANY_RATIO_BYTES = 50_000_000
MAX_BYTES = 2_000_000_000

ZIP = b"PK\x03\x04"
_GZIP = b"\x1f\x8b"
_WORKBOOK_PARTS = {"[Content_Types].xml", "mimetype"}
_BESIDE_A_TABLE = re.compile(r"(read.?me|licen[cs]e).*|.*\.(md|pdf|docx?|html?|names)", re.I)


def is_archive(file: BinaryIO) -> bool:
    """A workbook is a zip file too, but no archive."""
    start = file.read(8)
    try:
        if start.startswith(ZIP):
            return _WORKBOOK_PARTS.isdisjoint(zipfile.ZipFile(file).namelist())
        return start.startswith(_GZIP)
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        return False
    finally:
        file.seek(0)


def unpack(archive: BinaryIO, copy: BinaryIO) -> None:
    """Write its table to `copy`, and rewind that."""
    size = archive.seek(0, io.SEEK_END)
    room = min(max(ANY_RATIO_BYTES, MAX_RATIO * size), MAX_BYTES)
    try:
        with _table_in(archive) as table:
            while block := table.read(1 << 20):
                copy.write(block)
                if copy.tell() > room:
                    raise DataError(
                        f"the file unpacks to more than {room // 10**6:,} MB; unpack it first"
                    )
    except (EOFError, gzip.BadGzipFile, zipfile.BadZipFile, zlib.error):
        raise DataError("the compressed file is damaged or incomplete") from None
    except RuntimeError:
        raise DataError(
            "the zip file has a password or an unusual compression; unpack it first"
        ) from None
    copy.seek(0)


def _table_in(archive: BinaryIO) -> IO[bytes] | gzip.GzipFile:
    archive.seek(0)
    if archive.read(2) == _GZIP:
        archive.seek(0)
        return gzip.open(archive)
    members = zipfile.ZipFile(archive)
    tables = [name for name in members.namelist() if _may_be_a_table(name)]
    if len(tables) != 1:
        raise DataError(f"the zip file holds {len(tables)} tables, and must hold one")
    return members.open(tables[0])


def _may_be_a_table(member: str) -> bool:
    name = PurePosixPath(member).name
    return not (member.endswith("/") or name.startswith(".") or _BESIDE_A_TABLE.fullmatch(name))
