"""Matching the names that a model or a user asks for with a table's headers."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from scorewright.errors import DataError, suggest


def name_key(name: str) -> str:
    """What `Loan Amount`, `loan_amount` and `LoanAmount` have in common."""
    return re.sub(r"[\s_.\-\ufeff]+", "", unicodedata.normalize("NFKC", name).casefold())


def match_columns(wanted: Iterable[str], headers: Sequence[str]) -> dict[str, str]:
    """The header for each wanted name. An exact match wins; a doubtful one is an error."""
    names = list(wanted)
    exact = set(names) & set(headers)
    loose: dict[str, list[str]] = {}
    for header in headers:
        if header not in exact:
            loose.setdefault(name_key(header), []).append(header)

    matched: dict[str, str] = {}
    absent = []
    for name in names:
        candidates = [name] if name in exact else loose.pop(name_key(name), [])
        if len(candidates) > 1:
            listed = " and ".join(f"`{header}`" for header in candidates)
            raise DataError(f"the columns {listed} could each be `{name}`; rename or remove one")
        if candidates:
            matched[name] = candidates[0]
        else:
            absent.append(name)
    if absent:
        spare = [header for header in headers if header not in matched.values()]
        raise DataError(
            "\n".join(f"the table has no column `{name}`{suggest(name, spare)}" for name in absent)
        )
    return matched
