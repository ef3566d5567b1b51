"""Reading a text file as runs of lines, whatever its encoding and line ends."""

import io
import re
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any, BinaryIO

import polars as pl

from scorewright.errors import DataError, Option

# About 40,000 rows of a usual loan book: long enough for Polars to run at full speed.
BLOCK_CHARACTERS = 4_000_000
# Two hundred characters for each of the most columns that a table may have.
MAX_LINE_CHARACTERS = 1_000_000

_WESTERN = "Windows-1252"
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-32", _WESTERN),
    *("cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"),
    *("cp932", "gb18030", "cp949", "big5"),
)
# By its letters alone, `£500` is as likely to be Polish as English, and `Ibáñez` to be Greek.
# Western files are the commonest, so another encoding must fit this many times as well.
_WESTERN_ODDS = 3


class Text:
    """A text file that can be read from its start more than once."""

    def __init__(self, file: BinaryIO, encoding: str | None) -> None:
        self._file = file
        self._size = file.seek(0, io.SEEK_END)
        self.encoding = encoding or _encoding_of(file)
        self.notes = []
        if not encoding and not self.encoding.lower().startswith("utf"):
            self.notes.append(
                f"the file is not in Unicode, and was read as {self.encoding}; "
                "if its letters look wrong, name its encoding"
            )

    def opening(self) -> str:
        """The first characters, which tell JSON from CSV."""
        self._file.seek(0)
        try:
            # Decoding nothing would not look the encoding up.
            start = self._file.read(1024) or b" "
            return start.decode(self.encoding, "ignore").removeprefix("\ufeff")
        except (LookupError, UnicodeError):
            raise DataError(f"there is no encoding called `{self.encoding}`") from None

    def blocks(self) -> Iterator[tuple[pl.Series, float]]:
        """Runs of whole lines, each with the share of the file that has been read."""
        self._file.seek(0)
        stream = io.TextIOWrapper(self._file, self.encoding)
        try:
            while block := stream.read(BLOCK_CHARACTERS):
                block += stream.readline(MAX_LINE_CHARACTERS + 1)
                lines = pl.read_lines(block.removeprefix("\ufeff").encode()).to_series()
                yield lines, self._file.tell() / self._size
        except UnicodeError:
            raise DataError(
                f"the file is not text in {self.encoding} throughout; save it in UTF-8, or give ",
                Option("encoding"),
            ) from None
        finally:
            if not self._file.closed:
                stream.detach()


def refuse_long_lines(lines: pl.Series) -> None:
    if (lines.str.len_bytes() > MAX_LINE_CHARACTERS).any():
        raise DataError(f"the file has a line of more than {MAX_LINE_CHARACTERS:,} bytes")


def _encoding_of(file: BinaryIO) -> str:
    if not (words := _words_beyond_ascii(file)):
        return "utf-8"
    import chardet  # Most files need none, and it weighs on a short run.

    guesses = chardet.detect_all(words, ignore_threshold=True, include_encodings=_ENCODINGS)
    encoding = max(guesses, key=_weight)["encoding"]
    if encoding is None:
        raise DataError("the file is not a table in CSV, TSV, Excel, Parquet or JSON Lines")
    return encoding


def _weight(guess: Mapping[str, Any]) -> float:
    return float(guess["confidence"]) * (_WESTERN_ODDS if guess["encoding"] == _WESTERN else 1)


def _words_beyond_ascii(file: BinaryIO) -> bytes:
    """A sample for chardet, which digits and English headers would only mislead."""
    file.seek(0)
    for block in iter(partial(file.read, 1 << 20), b""):
        if not block.isascii():
            cells = re.split(rb"[,;\t\r\n]", block + file.readline(MAX_LINE_CHARACTERS))
            return b" ".join(dict.fromkeys(cell for cell in cells if not cell.isascii()))
    return b""
