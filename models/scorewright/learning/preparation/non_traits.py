"""Columns that describe the sample and not the applicant: weights and vintages."""

import numpy as np
import polars as pl

from scorewright.compiled import Floats
from scorewright.errors import DataError, Option
from scorewright.learning.preparation.protected import sampled_labels
from scorewright.learning.preparation.sample import TableSample
from scorewright.learning.summary import Note
from scorewright.tables.dates import spell_dates
from scorewright.tables.header_words import plain_words, vocabulary

_MOST_SHIFT = 0.1  # Of the default rate: by more, the probabilities would mislead.

_WEIGHT = vocabulary(
    """weight weights wgt wght wt wts w sw ipw fnlwgt pweight fweight sampwt sampleweight
    samplingweight gewicht gewichtung stichprobengewicht peso ponderador ponderación ponderação
    poids pondération weging waga agirlik bobot вес 权重 样本权重 가중치
    gewichtungsfaktor weegfactor"""
)
_SAMPLING = vocabulary(
    """sample sampling samp smp smpl oversampling undersampling expansion muestral muestra amostral
    amostra campionario échantillon sondage"""
)
_OF_ROWS = vocabulary(
    """case obs observation row record loan account freq frequency design survey final inverse
    probability prob population pop class strata stratum model dev factor var adj de"""
)

_YEAR, _MONTH, _DAY = r"(?:19[5-9]|20[0-6])\d", "(?:0[1-9]|1[0-2])", r"(?:0[1-9]|[12]\d|3[01])"
_PART = r"(?:[qtk][1-4]|[1-4][qt]|[hs][12]|[12][hs]|(?:m|w|kw)\d\d?|(?:qtr|quarter) ?[1-4])"
_PERIOD = (
    rf"(?i)^(?:(?:fy ?)?(?:{_YEAR}|\d\d)[-_/:. ]*{_PART}|{_PART}[-_/.' ]*(?:fy ?)?{_YEAR}"
    rf"|(?:q[1-4][-_/' ]*|[1-4]q|h[12][-/' ]+)\d\d|fy ?(?:{_YEAR}|\d\d)(?:[-/]\d\d)?"
    rf"|{_YEAR}[-_/ ]?{_MONTH}(?:{_DAY}(?:\d{{6}})?)?|{_YEAR}[-/](?:\d|{_YEAR}))$"
)
# Other numbers can look like these, so they take many different values or a telling name.
_MANY = 20
_COMPACT = (
    rf"^\d?\d?{_MONTH}{_DAY}$",
    rf"^(?:[1-9]|{_DAY}){_DAY}{_YEAR}$",
    rf"^(?:[1-9]|{_MONTH}){_YEAR}$",
    rf"^{_YEAR}[1-4]$",
)
_DAY_FIRST = rf"^(?:[1-9]|{_DAY}){_MONTH}\d\d$"
_YEARS = rf"^{_YEAR}(?:[.,]\d\d?)?$"
_COUNTED = r"^(?:[34]\d{4}|1\d{9}(?:\d{3})?)(?:[.,]\d+)?$"  # A spreadsheet's days, or Unix time.
_A_DAY = vocabulary("fecha data tarih tarihi tanggal tgl dato дата 日期 申请日期 放款日期")
_CALENDAR = vocabulary(
    """date dt day month mth quarter qtr year yr fy period yymmdd yyyymm datum jahr monat
    fecha año mes data ano année mois anno rok yil год"""
)
_VINTAGE = vocabulary("vintage cohort cohorte kohorte safra cosecha jahrgang millésime")
_OF_THE_LOAN = vocabulary(
    """issue issued orig origination originated application applied app approval approved booking
    booked disbursement disbursal disbursed funding funded listing loan contract granted decision
    activity snapshot observation report reporting calendar fiscal start as of"""
)


def is_named_as_weight(name: str) -> bool:
    words = set(plain_words(name))
    if words & _SAMPLING:
        return bool(words & _WEIGHT) or "factor" in words
    return bool(words & _WEIGHT) and words <= _WEIGHT | _OF_ROWS


def weight_note(name: str, values: Floats, sample: TableSample) -> Note | None:
    """If it is a sampling weight, by its name or as only repayments count more than once.

    It stops training if every probability would be wrong without those weights.
    """
    bad, weights = sample.defaulted > 0, np.nan_to_num(values, nan=1.0)
    fits = values.min() == 1 == values[bad].max() and np.mean(values[~bad] > 1) > 0.5
    if not (fits or is_named_as_weight(name)) or weights.min() < 0 or not weights.any():
        return None
    rate, weighted = sample.default_rate, np.average(sample.defaulted, weights=weights)
    option = Option("weight", name)
    if not sample.is_weighted and abs(weighted - rate) > _MOST_SHIFT * rate:
        message = (
            f"`{name}` looks like a sampling weight, which is no trait of the applicant. By it the "
            f"default rate is {weighted:.1%}, and not {rate:.1%}. Weight the rows with "
        )
        raise DataError(message, option, ", or else use ", Option("exclude", [name]))
    finding = f"left out `{name}`, which looks like a sampling weight"
    return Note.of("weight", name, finding, "to weight the rows, use ", option)


def vintage_note(name: str) -> Note:
    finding = f"left out `{name}`, which looks like a date"
    return Note.of("date", name, finding, "to test on the latest loans, use ", Option("date", name))


def is_vintage(column: pl.Series) -> bool:
    """Whether it says when the loan was made, as `2010Q3`, `201503` and `930705` do."""
    words, labels = set(plain_words(column.name)), sampled_labels(column).unique()
    labels = labels.filter(~labels.str.contains(r"^(?:0+|-?9+|-1)$"))  # These stand for no date.
    if labels.str.contains(r"^\d{1,3}(?:[,.'\s]\d{3})+$").all():  # A spreadsheet wrote `201,503`.
        labels = labels.str.replace_all(r"\D", "")
    if len(labels) < 2:
        return False

    def holds(pattern: str) -> bool:
        return labels.str.contains(pattern).sum() >= 0.95 * len(labels)

    if holds(_PERIOD) or spell_dates(labels.sort()):
        return True
    is_a_day = bool(words & _A_DAY) or any(word.endswith("datum") for word in words)
    is_named = is_a_day or bool(words & (_CALENDAR | _VINTAGE))
    is_an_event = len(labels) > _MANY and bool(words) and words <= _OF_THE_LOAN
    if (is_a_day or is_an_event) and holds(_COUNTED):
        return True
    months = labels.str.tail(2).n_unique()
    if holds(rf"^\d\d{_MONTH}$") and months > 5 and (is_named or len(labels) > _MANY):
        return True
    if holds(_YEARS):  # A year of building, or of a car's make, is a trait.
        return bool(words & _VINTAGE) or (is_named and words <= _CALENDAR | _OF_THE_LOAN)
    if not labels.str.contains(r"^\d{5}").any():
        return False
    if holds(_DAY_FIRST) and (is_named or labels.str.head(-4).n_unique() > _MANY):
        return True
    return (is_named or len(labels) > _MANY) and any(map(holds, _COMPACT))
