"""What the types of input share."""

import re
import sys
from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import Discriminator, Tag

from scorewright.document.base import (
    Name,
    Section,
    Text,
)
from scorewright.document.paths import FieldPath
from scorewright.document.spellings import PLAIN

MAX_TERMS = 100  # People tell about seven apart.
LARGEST = sys.float_info.max
PLAIN_NUMBER = re.compile(PLAIN)


def is_absent(value: Any) -> bool:
    """None, NaN, or the `NA` of pandas."""
    is_nan = isinstance(value, float | np.floating) and value != value
    return value is None or bool(is_nan) or type(value).__name__ == "NAType"


class UnreadableError(Exception):
    """A value of the wrong kind. The message follows the field's name."""


class Wording(Section):
    """The lender's own reason code and text. Without a text, the default one is given."""

    code: Name | None = None
    text: Text | None = None


ReasonText = Annotated[
    Annotated[Text, Tag("<text>")] | Annotated[Wording, Tag("<coded>")],
    Discriminator(lambda given: "<coded>" if isinstance(given, dict | Wording) else "<text>"),
]


class BaseInput(Section):
    """Each type of input says how its values go into the matrix of floats, and come back out."""

    type: str
    label: Text | None = None
    path: FieldPath | None = None
    optional: bool = False
    changeable: bool = False
    reason: ReasonText | None = None
    reason_if_missing: ReasonText | None = None

    def _schema(self, *kinds: str) -> dict[str, Any]:
        kinds += ("null",) * self.optional
        schema = {"type": list(kinds) if len(kinds) > 1 else kinds[0]}
        return schema | ({"title": self.label} if self.label else {})


class NoQuantity(BaseInput):
    """An input that is always sent, and has no special codes and no direction."""

    formula: ClassVar[None] = None
    monotone: ClassVar[None] = None
    special: ClassVar[dict[str, float]] = {}
    stress_codes: ClassVar[tuple[str, ...]] = ()

    @property
    def is_required(self) -> bool:
        return not self.optional
