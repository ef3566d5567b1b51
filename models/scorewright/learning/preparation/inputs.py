"""Working out a model's inputs from a table."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl
from pydantic import TypeAdapter, ValidationError

from scorewright.compiled import Floats
from scorewright.document.base import Name
from scorewright.document.inputs import Input
from scorewright.document.sections import MAX_INPUTS
from scorewright.errors import LEAST_NAMED, DataError, Option, Part
from scorewright.learning.options import ANY_COLUMN, TrainingOptions
from scorewright.learning.preparation.columns import (
    MOST_UNSEEN,
    Reading,
    Unusable,
    read_column,
    read_verbatim,
)
from scorewright.learning.preparation.data_quality import remarks
from scorewright.learning.preparation.leaks import auc_alone, leak_notes, plain_leaks
from scorewright.learning.preparation.non_traits import is_vintage, vintage_note, weight_note
from scorewright.learning.preparation.protected import find_protected
from scorewright.learning.preparation.sample import TableSample
from scorewright.learning.summary import Note
from scorewright.tables.columns import match_columns, name_key
from scorewright.tables.decimal_separator import detect_number_format

_FEW_UNSEEN = 0.002  # A category that refers so few need not prove its worth.
_NOTATION = {"unit", "marks", "decimal_separator", "percent", "unreadable"}

_INPUT: TypeAdapter[Input] = TypeAdapter(Input)
_NAME: TypeAdapter[str] = TypeAdapter(Name)


class Inputs(NamedTuple):
    specs: dict[str, Input]
    values: Floats  # For the rows that have an outcome.
    protected: tuple[str, ...]
    notes: list[Note]
    left_out: dict[str, str]  # Why, for each column.


def work_out_inputs(
    frame: pl.DataFrame,
    target: str,
    sample: TableSample,
    options: TrainingOptions,
    declared: Mapping[str, Reading | Unusable] | None = None,
    earlier: Mapping[str, Input] | None = None,
) -> Inputs:
    """Only the rows of the sample have a say in the inputs.

    The `declared` columns have been read already, as a model says. A number keeps the codes and
    the notation of an `earlier` input of its name, since callers go on sending those.
    """
    declared = declared or {}
    number_format = detect_number_format(frame)
    if len(sample) < len(frame):
        frame = frame[sample.rows]
    frame = _with_one_line_headers(frame)
    headers = frame.columns
    protected, keep = _headers(options.protected, headers), _headers(options.keep, headers)
    barred = {_header(target, headers), *protected, *_headers(options.exclude, headers)}
    barred.update(_headers(options.no_traits, headers))
    categories = _headers(options.categories, headers)
    numbers, verbatim = _headers(options.number, headers), _headers(options.verbatim, headers)
    monotone = {_header(name, headers): way for name, way in options.monotone.items()}
    special = {_header(n, headers): c for n, c in options.special.items() if n != ANY_COLUMN}
    if both := barred & {*keep, *categories, *numbers, *monotone, *special}:
        raise DataError(
            f"`{min(both)}` is the outcome, protected, excluded or no trait, so it is no input"
        )
    if both := {*numbers} & {*categories}:
        raise DataError(
            f"`{min(both)}` is in both ", Option("number"), " and ", Option("categories")
        )
    if both := declared.keys() & {*categories, *numbers, *special}:
        raise DataError(f"a crisp rule reads `{min(both)}`, so the model declares its values")
    # To give a column a direction is to ask that it be scored.
    kept = headers if options.keep_protected else (*keep, *monotone)
    found, said = find_protected(frame, [name for name in headers if name not in barred], kept)
    barred.update(found)
    if len(headers) - len(barred) > MAX_INPUTS:
        raise DataError(f"a model has at most {MAX_INPUTS:,} inputs; exclude some columns")

    least = LEAST_NAMED if options.hide_rare_values else 1
    specs: dict[str, Input] = {}
    unseen: dict[str, float] = {}
    values = np.empty((len(headers) - len(barred), len(frame)))
    notes = [
        Note("protected", name, f"`{name}` is protected, and is no input") for name in protected
    ]
    protected, notes = (*protected, *found), notes + said
    for name in (header for header in headers if header not in barred):
        before = earlier.get(name) if earlier else None
        codes = _united_codes(
            before.special if before else {},
            options.special.get(ANY_COLUMN, {}),
            special.get(name, {}),
        )
        wanted = name in (*keep, *numbers, *monotone, *special)
        if name in declared:
            reading = declared[name]
        elif not (wanted or name in categories) and is_vintage(frame[name]):
            notes.append(vintage_note(name))
            continue
        elif name in verbatim and name not in numbers:
            reading = read_verbatim(frame[name], keep=wanted or name in categories, least=least)
        else:
            reading = read_column(
                frame[name],
                number_format,
                codes,
                keep=wanted,
                category=name in categories,
                number=name in numbers,
                least=least,
            )
        if isinstance(reading, Unusable):
            notes.append(Note(reading.code, name, f"left out `{name}`, which {reading.what}"))
            continue
        if reading.spec["type"] != "number" and (name in monotone or name in special):
            option = Option("monotone" if name in monotone else "special")
            raise DataError(f"`{name}` is a category, and ", option, " is for numbers")
        is_guessed = reading.spec["type"] == "number" and not wanted
        if is_guessed and (note := weight_note(name, reading.values, sample)):
            notes.append(note)
            continue
        if before and before.type == reading.spec["type"] == "number":
            notation = before.model_dump(include=_NOTATION, exclude_defaults=True)
            if notation.get("unreadable") not in codes:
                notation.pop("unreadable", None)
            reading = reading._replace(spec=notation | reading.spec)
        specs[name] = _input(name, reading, monotone.get(name))
        values[len(specs) - 1] = reading.values
        notes += remarks(name, specs[name], reading)
        if reading.unseen > _FEW_UNSEEN and name not in (*keep, *categories):
            unseen[name] = reading.unseen
    values = values[: len(specs)]
    areas = {
        name: auc_alone(spec, column, sample)
        for (name, spec), column in zip(specs.items(), values, strict=True)
    }
    if leaks := plain_leaks(specs, replace(sample, values=values), areas, keep):
        raise _error(notes, *leaks)
    notes += leak_notes(areas, keep)
    if costly := dict(_costly_categories(unseen, areas)):
        values = values[[name not in costly for name in specs]]
        specs = {name: spec for name, spec in specs.items() if name not in costly}
        notes = [note for note in notes if note.column not in costly]
        notes += costly.values()
    if not specs:
        raise _error(notes, "no column can be an input")
    others = [name for name in headers if name not in specs and name != _header(target, headers)]
    return Inputs(specs, values, protected, notes, _why_left_out(others, notes, options))


def _united_codes(*sets: Mapping[str, float]) -> dict[str, float]:
    """The last name that is given to a number stands."""
    united: dict[str, float] = {}
    for codes in sets:
        united = {name: code for name, code in united.items() if code not in codes.values()}
        united |= codes
    return united


def _with_one_line_headers(frame: pl.DataFrame) -> pl.DataFrame:
    """A spreadsheet's header may wrap. Scoring matches headers whatever their spaces."""
    names = {header: re.sub(r"\s*[\t\r\n]\s*", " ", header) for header in frame.columns}
    return frame.rename(names) if len(set(names.values())) == len(names) else frame


def _costly_categories(
    unseen: dict[str, float], areas: dict[str, float]
) -> Iterator[tuple[str, Note]]:
    """An unknown category is never approved, so the long lists share a budget of referrals.

    The most telling come first, and none may refer a larger share than it adds to chance's AUC.
    """
    budget = MOST_UNSEEN
    for name in sorted(unseen, key=areas.__getitem__, reverse=True):
        if unseen[name] <= min(budget, areas[name] - 0.5):
            budget -= unseen[name]
            continue
        finding = (
            f"left out `{name}`, whose rare values would refer about {unseen[name]:.1%} of new "
            f"applicants (its AUC alone is {areas[name]:.2f})"
        )
        advice = "group them, or use ", Option("keep", [name])
        yield name, Note.of("rare_values", name, finding, *advice)


def _header(name: str, headers: Sequence[str]) -> str:
    return match_columns([name], headers)[name]


def _headers(names: Iterable[str], headers: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(_header(name, headers) for name in names))


def _input(name: str, reading: Reading, monotone: str | None) -> Input:
    try:
        _NAME.validate_python(name)
        return _INPUT.validate_python(reading.spec | ({"monotone": monotone} if monotone else {}))
    except ValidationError as error:
        cause = error.errors()[0]["msg"].removeprefix("Value error, ")
        raise DataError(f"the column {name[:60]!r} cannot be an input: {cause}") from None


def _why_left_out(
    headers: Iterable[str], notes: list[Note], options: TrainingOptions
) -> dict[str, str]:
    """What the last note on each column says, without its advice."""
    said = {note.column: note.finding for note in notes}
    uses = {
        options.weight: "it holds the weights",
        options.date: "it holds the loans' dates",
        options.compare: "it is the incumbent score",
    }
    given = {name_key(name): use for name, use in uses.items() if name}
    return {
        name: said[name]
        .removeprefix("left out ")
        .replace(f"`{name}`, whose", "its")
        .replace(f"`{name}`, which", "it")
        .replace(f"`{name}`", "it", 1)
        if name in said
        else given.get(name_key(name), "it was excluded")
        for name in headers
    }


def _error(notes: list[Note], *parts: Part) -> DataError:
    """An error followed by the notes so far, which may explain it."""
    noted = (part for note in notes for part in ("\nnote: ", *(note.parts or [note.message])))
    return DataError(*parts, *noted)
