"""Recognising the columns that hold protected attributes, by their names and their values."""

import re
from collections.abc import Collection, Iterable, Sequence

import numpy as np
import polars as pl

from scorewright.compiled import Floats
from scorewright.document.base import MAX_NAME_LENGTH
from scorewright.errors import Option
from scorewright.learning.preparation.protected_words import (
    AGE,
    AGE_WORDS,
    ATTRIBUTES,
    COLOURS,
    FILLERS,
    ORIGIN,
    PEOPLE,
    POSTCODE,
    SEX,
    THINGS,
)
from scorewright.learning.summary import Note
from scorewright.tables.cells import read_labels
from scorewright.tables.header_words import plain_words, vocabulary

_ROWS = 2_000  # Enough to see what a column holds.
_MOST_LABELS = 60

_OF = vocabulary("of de del do da du der des di")
_AT = vocabulary("at when on al bei")
_NAMELESS = vocabulary("x v a f c var variable attr attribute col column feature field")
# `M` and `F` are also monthly and fortnightly, or mixed and fixed.
_NOT_A_PERSON = vocabulary("frequency freq pay payment repayment period rate interest grade")
_POSTCODES = (
    r"(?i)^(?:[a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2}|[a-z]\d[a-z] ?\d[a-z]\d"  # Britain, Canada
    r"|\d{3}xx|\d{5}-\d{3,4})$"  # The United States, Brazil
)
_AGE_BAND = r"(?i)^(?:[<>]=?|under|over)? ?\d\d(?: ?(?:-|–|to) ?\d\d| ?\+)?$"


def find_protected(
    frame: pl.DataFrame, headers: Iterable[str], kept: Collection[str]
) -> tuple[tuple[str, ...], list[Note]]:
    """Those of the columns that hold a protected attribute, but for the `kept`, and notes."""
    found, notes = [], []
    for name in headers:
        if len(name) > MAX_NAME_LENGTH or not (attribute := attribute_of(frame[name])):
            continue
        if name in kept:
            message = (
                f"`{name}` looks like a protected attribute ({attribute}), and is used as asked"
            )
            notes.append(Note("kept_protected", name, message))
        else:
            found.append(name)
            finding = (
                f"`{name}` looks like a protected attribute ({attribute}), so it is kept for the "
                "fairness figures and never scored"
            )
            advice = "if lending may depend on it, use ", Option("keep", [name])
            notes.append(Note.of("protected", name, finding, *advice))
    return tuple(found), notes


def attribute_of(column: pl.Series) -> str | None:
    words, cells = plain_words(column.name), sampled_labels(column)
    if attribute := _by_name(words):
        # A flag such as `zip_matches` holds no postcode.
        return None if attribute == POSTCODE and _is_flag(cells) else attribute
    if _is_age(words, cells):
        return AGE
    return _by_values(words, cells)


def sampled_labels(column: pl.Series) -> pl.Series:
    """Cells from all over the column, as text, without those that are missing."""
    cells = column.drop_nulls()
    labels = read_labels(cells.gather_every(len(cells) // _ROWS + 1)).drop_nulls()
    return labels.str.replace(r"^(-?\d+)[.,]0+$", "${1}").alias("label")


def _is_flag(cells: pl.Series) -> bool:
    return cells.n_unique() <= 2 and not cells.str.contains(r"\d\d").any()


def _by_name(words: Sequence[str]) -> str | None:
    joined = "".join(words)
    core = "".join(word for word in words if word not in FILLERS and word not in PEOPLE)
    spellings = joined, "".join(word for word in words if word not in _OF)
    for attribute, signs in ATTRIBUTES.items():
        if (
            any(stem in spelling for stem in signs.stems for spelling in spellings)
            or not signs.words.isdisjoint(words)
            or not signs.names.isdisjoint((core, joined))
        ):
            return attribute
    return None


def _is_age(words: list[str], cells: pl.Series) -> bool:
    """A person's, and not a car's or an account's. Where the name leaves it open, values tell."""
    place = next((place for place, word in enumerate(words) if word in AGE_WORDS), None)
    if place is None:
        return _NAMELESS.issuperset(words) and _are_ages(_numbers(cells), strictly=True)
    before, after = words[:place], words[place + 1 :]
    after = after[: next((i for i, word in enumerate(after) if word in _AT), len(after))]
    nearest_first = after + before[::-1] if _OF.intersection(after[:1]) else before[::-1] + after
    others = [word for word in nearest_first if word not in FILLERS]
    if not others or (others[0] in PEOPLE and THINGS.isdisjoint(after)):
        return True
    if after and after[-1] in PEOPLE and THINGS.isdisjoint(before):  # As in `age_of_card_holder`
        return True
    if not THINGS.isdisjoint(others):
        return False
    figures = _numbers(cells.str.extract(r"(\d+)"))
    # With two values it is a flag, such as `age_over_60`.
    return (not before and cells.n_unique() <= 2) or _are_ages(figures, strictly=False)


def _numbers(cells: pl.Series) -> Floats:
    return cells.cast(pl.Float64, strict=False).drop_nulls().drop_nans().to_numpy()


def _are_ages(numbers: Floats, *, strictly: bool) -> bool:
    """Of adults. `strictly` also asks for whole years, with few gaps, that thin out in old age."""
    if not len(numbers):
        return False
    low, middle, high = np.quantile(numbers, [0.02, 0.5, 0.98], method="lower")
    if not (16 <= low <= 35 and 24 <= middle <= 65 and high <= 100):
        return False
    return not strictly or bool(
        low <= 26
        and 50 <= high <= 85
        and middle - low < high - middle
        and numbers.min() >= 15
        and not (numbers % 1).any()
        and len(np.unique(numbers)) > 0.8 * (high - low)
    )


def _by_values(words: Sequence[str], cells: pl.Series) -> str | None:
    if not len(cells):
        return None
    if cells.str.contains(_POSTCODES).sum() > 0.8 * len(cells):
        return POSTCODE
    tally: dict[str, int] = dict(cells.str.to_lowercase().value_counts().rows())
    if len(tally) > _MOST_LABELS:
        return None
    for letters in ("mf", "мж"):
        counts = [tally.get(letter, 0) for letter in letters]
        if all(counts) and sum(counts) > 0.9 * len(cells) and _NOT_A_PERSON.isdisjoint(words):
            return SEX
    if _are_age_bands(cells.unique()) and THINGS.isdisjoint(words):
        return AGE
    spelled = {label: set(plain_words(label)) for label in tally}
    for attribute, signs in ATTRIBUTES.items():
        if attribute == ORIGIN and not THINGS.isdisjoint(words):  # A car can be German too.
            continue
        hits = {label: found for label in tally if (found := spelled[label] & signs.values)}
        different = set(map(frozenset, hits.values()))
        is_most = 2 * sum(tally[label] for label in hits) > len(cells)
        if is_most and len(different) > 1 and not COLOURS.issuperset(set().union(*different)):
            return attribute
    return None


def _are_age_bands(labels: pl.Series) -> bool:
    """As `18-25` to `65+` are. Bands of shares or of months start lower, or on other numbers."""
    if not labels.str.contains(_AGE_BAND).all() or labels.str.contains(r"^\d+$").any():
        return False
    ends = [int(end) for label in labels for end in re.findall(r"\d+", label)]
    return len(labels) > 2 and min(ends) in (18, 21, 25) and 50 <= max(ends) <= 75
