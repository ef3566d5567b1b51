"""Matching the names that a model or a user asks for with a table's headers."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

from scorewright.errors import DataError, suggest


def name_key(name: str) -> str:
    """What `Loan Amount`, `loan_amount` and `LoanAmount` have in common."""
    return re.sub(r"[\s_.\-\ufeff]+", "", unicodedata.normalize("NFKC", name).casefold())


def refuse_patterns(headers: Iterable[str]) -> None:
    """Polars takes such a name for a regular expression, and loses the column."""
    for header in headers:
        if header.startswith("^") and header.endswith("$"):
            raise DataError(f"a header cannot start with ^ and end with $; rename `{header}`")


def repeated_header(name: str) -> DataError:
    return DataError(f"the table has two columns named `{name}`; rename or remove one")


def match_columns(wanted: Iterable[str], headers: Sequence[str]) -> dict[str, str]:
    """The header for each wanted name. An exact match wins; two loose ones are an error."""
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
        # One match can be chance: an applicant's loan purpose may be `home`.
        is_header = len(matched) >= min(2, len(absent))
        raise DataError("\n".join(_no_column(name, spare, is_header) for name in absent))
    return matched


def _no_column(name: str, spare: list[str], is_header: bool) -> str:
    if not is_header:
        # What was taken for the header may be an applicant's row, so only a near miss is quoted.
        spare = [header for header in spare if _is_near(header, name)]
    return f"the table has no column `{name}`{suggest(name, spare)}"


def _is_near(header: str, name: str) -> bool:
    return SequenceMatcher(None, name_key(header[:100]), name_key(name)).ratio() >= 0.6
