"""The public model: the scoring pipeline, with its file and its tables."""

from collections.abc import Mapping
from os import PathLike
from typing import Any, TypeVar

from scorewright.document import parse_document
from scorewright.formats.model_file import read_document, write_document
from scorewright.scoring.pipeline import Pipeline
from scorewright.scoring.today import Day

Frame = TypeVar("Frame")


class Model(Pipeline):
    """A compiled model. It is immutable, picklable and safe to share between threads."""

    def __reduce__(self) -> tuple[Any, ...]:
        return load, (self.document.to_data(),)

    def __repr__(self) -> str:
        return f"<Model {self.name!r}: {len(self.document.rules)} rules>"

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model file: JSON if the name ends in `.json`, and otherwise YAML.

        Args:
            path: The file, which is replaced if it exists.
        """
        write_document(self.document, path)

    def score_table(self, frame: Frame, *, reasons: bool = True, as_of: Day = None) -> Frame:
        """Return the same kind of frame with the results added. A bad row gets an `error`.

        Args:
            frame: A Polars or pandas frame, with a column for each input that is not a formula.
            reasons: False skips contributions and reason codes, which take most of the time.
            as_of: The date that formulas call `today`. By default, each row's cell in a column
                called `as_of`, or else the current day in UTC.
        """
        from scorewright.tables.scoring.frames import score_table  # Serving does without Polars.

        return score_table(self, frame, reasons=reasons, as_of=as_of)


def load(source: str | PathLike[str] | Mapping[str, Any]) -> Model:
    """Compile a model, or raise a ModelError that lists everything wrong with it.

    Args:
        source: The path of a YAML or JSON model file, or its document as a mapping.
    """
    if isinstance(source, Mapping):
        return Model(parse_document(dict(source)))
    return Model(read_document(source))
