"""Reading a model from any of the files that `scorewright convert` takes."""

import io
import unicodedata
from pathlib import Path

from scorewright.errors import DataError, Option, ScorewrightError
from scorewright.formats.importers.fcl import read_fcl
from scorewright.formats.importers.fis import read_fis
from scorewright.formats.importers.messages import refusal
from scorewright.formats.importers.translation import Conversion, translate
from scorewright.formats.text import Text

MAX_BYTES = 4 * 2**20  # The most rules that a model may have, at 800 bytes each.

READERS = {".fis": read_fis, ".fcl": read_fcl}


def convert_file(path: Path, output: str | None = None, encoding: str | None = None) -> Conversion:
    """Convert a `.fis` or `.fcl` file. `output` picks one output of several."""
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise ScorewrightError(f"{path.name}: a rule base may hold at most {MAX_BYTES >> 20} MB")
    try:
        source = Text(io.BytesIO(content), encoding)
        text = io.TextIOWrapper(io.BytesIO(content), source.encoding).read()
    except (DataError, UnicodeError, LookupError):
        cause = f"the file is not text in {encoding or 'a known encoding'}"
        raise refusal(
            path.name, cause, "; save it as UTF-8, or give ", Option("encoding")
        ) from None
    text = unicodedata.normalize("NFC", text.removeprefix("\ufeff"))
    conversion = translate(READERS[path.suffix.lower()](text), output, path.stem.strip(". "))
    return conversion._replace(notes=source.notes + conversion.notes)
