"""Reading which applicants defaulted. It is never guessed."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import NamedTuple, TypeAlias

import numpy as np
import polars as pl

from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.spellings import MISSING, ODD_SPACES
from scorewright.errors import LEAST_NAMED, DataError, Option
from scorewright.tables.cells import read_labels
from scorewright.tables.columns import name_key
from scorewright.tables.frames import Frame, column_named, headers_of
from scorewright.tables.header_words import plain_words, vocabulary

Label: TypeAlias = str | float | bool
Labels: TypeAlias = Label | Sequence[Label] | None

_PLAIN = (("1", "0"), ("true", "false"), ("bad", "good"))  # The default comes first.
_BAD, _GOOD = Option("bad"), Option("good")
_STRAY_SHARE = 0.01  # A third value this rare is a typing error; a commoner one must be named.
_MOST_LISTED = 12  # A column with more values is no outcome, and may be applicants' data.
_LONGEST_LISTED = 1_000  # A value is quoted whole, as it has to be typed.
_MOST_DEFAULTS = 0.6  # Few books lose more loans than this; many files mark the good ones with 1.

_DEFAULTS = vocabulary(
    """default defaults defaulted defaulter dflt bad isbad badloan delinquent delinquency dlq dlqin
    delinq dpd late overdue arrears npl npa chargeoff charged writeoff written bankrupt bankruptcy
    insolvent unpaid failed loss ausfall ausgefallen défaut impayé impago mora moroso incumplimiento
    inadimplente inadimplência mau mal malo insolvenza wanbetaling temerrüt дефолт
    просрочка 违约 逾期"""
)
_REPAYMENTS = vocabulary(
    """good isgood repaid paid payback performing creditworthy creditability solvent nondefault
    nodefault gut bueno bom bon buono pagado pago remboursé buen adimplente kreditwürdig ontime"""
)
_NEGATIONS = vocabulary("not no non never kein nicht sin sem sans")


class Target(NamedTuple):
    defaulted: Floats  # 1, 0, or NaN for a row to leave out.
    default_is: list[str]
    left_out: dict[str, int]  # Rows, by cause.
    column: str
    repaid_is: list[str]


class OutcomeList(NamedTuple):
    values: dict[str, int]
    unlisted: int
    missing: int
    distinct: int
    bad: list[str]
    good: list[str]


def outcome_column(document: Document, frame: Frame, target: str) -> pl.Series:
    """The outcomes to judge a model by, which it must not be able to read."""
    column = column_named(frame, target)
    headers = headers_of(frame)
    loosely_read = {name_key(name) for name in document.asked_inputs if name not in headers}
    if column.name in document.inputs or name_key(column.name) in loosely_read:
        raise DataError(f"the outcome `{column.name}` is one of the model's inputs")
    return column


def read_outcome(document: Document, column: pl.Series, bad: Labels, good: Labels) -> Target:
    """Unless told otherwise, a column means what it meant in training."""
    record = document.training and document.training.development
    is_told = any(np.size(labels) for labels in (bad, good) if labels is not None)
    if record and not is_told and name_key(record.outcome.column) == name_key(column.name):
        for repaid in (record.outcome.good, None):
            with suppress(DataError):
                return read_target(column, record.outcome.bad, repaid)
    return read_target(column, bad, good)


def read_target(column: pl.Series, bad: Labels = None, good: Labels = None) -> Target:
    """`bad` and `good` are the values that mean a default and a repayment."""
    name, bad_values, good_values = column.name, _given(bad), _given(good)
    labels = _normal(read_labels(column, [*bad_values, *good_values]))
    counts = _counts(labels)
    holds = f"the outcome `{name}` holds {_listed(counts, counts)}"
    if not bad_values:
        bad_values = [pair[0] for pair in _PLAIN if counts.keys() <= set(pair)][:1]
        if not bad_values or good_values:
            raise DataError(f"{holds}; say which value means a default with ", _BAD)
        if doubt := _upside_down(name, bad_values[0], counts):
            raise DataError(f"{holds}. {doubt}; say which value means a default with ", _BAD)
    elif absent := [value for value in (*bad_values, *good_values) if value not in counts]:
        raise DataError(f"{holds}, and never `{absent[0]}`")
    if both := sorted({*bad_values} & {*good_values}):
        raise DataError(f"`{both[0]}` is given as both ", _BAD, " and ", _GOOD)

    others = [value for value in counts if value not in (*bad_values, *good_values)]
    if not good_values:
        good_values, others = others[:1], others[1:]
        if sum(counts[value] for value in others) > _STRAY_SHARE * len(labels):
            defaults = f"{holds}; name each value that means a default with ", _BAD
            repayments = ", and each that means a repayment with ", _GOOD
            raise DataError(*defaults, *repayments, "; rows with any other are left out")
    defaulted = np.full(len(labels), np.nan)
    for values, code in ((bad_values, 1), (good_values, 0)):
        defaulted[labels.is_in(values).fill_null(False).to_numpy()] = code
    left_out = {f"`{name}` is missing": labels.null_count()} if labels.null_count() else {}
    if others:
        cause = f"`{name}` holds a third value, neither good nor bad: {_listed(others, counts)}"
        left_out[cause] = sum(counts[value] for value in others)
    return Target(defaulted, bad_values, left_out, name, good_values)


def list_outcomes(column: pl.Series) -> OutcomeList:
    """For someone to choose from. `None` or `N/A` may be an outcome, so only a blank is missing."""
    labels = _normal(read_labels(column, [marker for marker in MISSING if marker]))
    counts = _counts(labels)
    common = counts.items() if len(counts) <= _MOST_LISTED else ()
    values = {value: rows for value, rows in common if rows >= LEAST_NAMED}
    bad, good = list[str](), list[str]()
    with suppress(DataError):
        understood = read_target(column)
        bad, good = understood.default_is, understood.repaid_is
    unlisted = sum(counts.values()) - sum(values.values())
    return OutcomeList(values, unlisted, labels.null_count(), len(counts), bad, good)


def _counts(labels: pl.Series) -> dict[str, int]:
    """The commonest first."""
    tally = labels.drop_nulls().alias("label").value_counts().rows()
    return dict(sorted(tally, key=lambda pair: (-pair[1], pair[0])))


def _upside_down(name: str, bad: str, counts: dict[str, int]) -> str | None:
    """Why a 1 or a `true` may stand for a good loan here."""
    words = set(plain_words(name))
    of_defaults, of_repayments = bool(words & _DEFAULTS), bool(words & _REPAYMENTS)
    if words & _NEGATIONS:  # As in `not_fully_paid`
        of_defaults, of_repayments = of_repayments, of_defaults
    if bad == "bad" or (of_defaults and not of_repayments):
        return None
    if of_repayments and not of_defaults:
        return f"By its name, `{bad}` marks the good loans"
    if (rate := counts.get(bad, 0) / max(sum(counts.values()), 1)) > _MOST_DEFAULTS:
        return f"If `{bad}` is a default, {rate:.0%} of the loans defaulted: it may be upside down"
    return None


def _given(labels: Labels) -> list[str]:
    several = [labels] if isinstance(labels, str) or np.isscalar(labels) else labels
    texts = [str(label).strip() for label in np.array(several or [], dtype=object)]
    return _normal(pl.Series(texts, dtype=pl.String)).to_list()


def _normal(labels: pl.Series) -> pl.Series:
    """`Bad` is `bad`, and `1.0` is `1`."""
    return (
        labels.str.to_lowercase()
        .str.replace_many(ODD_SPACES)
        .str.replace(r"^(-?\d+)[.,]0+$", "${1}")
    )


def _listed(values: Collection[str], counts: dict[str, int]) -> str:
    """A value that few rows share may be an applicant's own text, and is only counted."""
    if not 0 < len(values) <= _MOST_LISTED:
        return f"{len(values):,} values"
    common = [value for value in values if counts[value] >= LEAST_NAMED]
    parts = [f"`{value[:_LONGEST_LISTED]}` ({counts[value]:,} of the rows)" for value in common]
    if rare := [counts[value] for value in values if value not in common]:
        parts.append(f"{len(rare)} rare value{'s' * (len(rare) > 1)} ({sum(rare)} of the rows)")
    return ", ".join(parts)
