"""What a model asks of an application: numbers, categories, dates and formulas over them."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Discriminator, Tag

from scorewright.document.inputs.category import UNKNOWN_CATEGORY, CategoryInput
from scorewright.document.inputs.day import DateInput
from scorewright.document.inputs.number import NumberInput

__all__ = ["UNKNOWN_CATEGORY", "CategoryInput", "DateInput", "Input", "NumberInput", "is_known"]


def _type_tag(data: Any) -> str:
    return f"<{data.get('type') if isinstance(data, dict) else getattr(data, 'type', None)}>"


Input = Annotated[
    Annotated[NumberInput, Tag("<number>")]
    | Annotated[CategoryInput, Tag("<category>")]
    | Annotated[DateInput, Tag("<date>")],
    Discriminator(
        _type_tag,
        custom_error_type="input_type",
        custom_error_message="an input needs `type: number` or `type: category` or `type: date`",
    ),
]


def is_known(spec: Input, column: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Where a column holds a quantity or a declared category."""
    known = ~np.isnan(column)
    for code in spec.codes:
        known &= column != code
    return known
