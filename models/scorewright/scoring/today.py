"""The day that formulas call `today`."""

from collections.abc import Sequence
from datetime import date
from typing import TypeAlias

import numpy as np

from scorewright.compiled import Floats
from scorewright.document.dates import current_day, parse_day
from scorewright.errors import ApplicationError, ErrorDetail

Day: TypeAlias = date | str | None
AsOf: TypeAlias = Day | Sequence[Day]  # One for all rows, or one for each.


def ordinals_of(as_of: AsOf, rows: int) -> Floats:
    """Each row's day. None stands for the current one, in UTC."""
    is_each = np.iterable(as_of) and not isinstance(as_of, str)
    days = list(as_of) if is_each else [as_of]  # type: ignore[arg-type]
    try:
        if is_each and len(days) != rows:
            raise ValueError(f"has {len(days):,} dates for {rows:,} applications")
        known = {
            day: (current_day() if day is None else parse_day(day)).toordinal() for day in set(days)
        }
    except (TypeError, ValueError) as error:
        cause = error if isinstance(error, ValueError) else "must be a date"
        raise ApplicationError([ErrorDetail("as_of", f"`as_of` {cause}", "wrong_type")]) from None
    return np.broadcast_to(np.array([known[day] for day in days], np.float64), rows)
