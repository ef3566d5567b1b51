"""Applications that were sent to one version of a model, as another reads them."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from types import NoneType
from typing import Any

import numpy as np

from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.inputs import CategoryInput, Input, NumberInput
from scorewright.document.inputs.common import UnreadableError
from scorewright.document.paths import Steps, value_at
from scorewright.errors import ErrorDetail
from scorewright.model import Model
from scorewright.scoring.batch import Batch
from scorewright.scoring.today import AsOf


class PastApplications:
    """Each model gets the fields that it asks for, and is spared the others.

    A field is read once for all models, as reading takes longer than scoring.
    `sent_to` pairs each document with the rows that were sent to it.
    """

    def __init__(
        self,
        applications: Sequence[Mapping[str, Any]],
        as_of: AsOf = None,
        sent_to: Sequence[tuple[Document, Sequence[int]]] = (),
    ) -> None:
        self._applications, self._as_of, self._sent_to = applications, as_of, sent_to
        self._read: dict[tuple[object, ...], tuple[Floats, dict[int, str]]] = {}

    def cells(self, name: str, steps: Steps) -> list[Any]:
        """The values at this path. If the input has moved there, those from where it was."""
        sent, key = self._applications, steps[0]
        if len(steps) == 1 and isinstance(key, str):
            cells = [each.get(key) for each in sent]
        else:
            cells = [value_at(each, steps) for each in sent]
        for document, rows in self._sent_to:
            before = document.paths.get(name, steps)
            if before != steps and all(isinstance(cells[row], dict | list | None) for row in rows):
                for row in rows:
                    cells[row] = value_at(sent[row], before)
        return cells

    def records(self, document: Document | None) -> list[dict[str, Any]]:
        """Each row's inputs by name: those that were asked of it, and this document's."""
        records = [dict(each) for each in self._applications]
        for asked, rows in self._sent_to:
            numbers = {n: spec for n, spec in asked.asked_inputs.items() if spec.type == "number"}
            for row in rows:
                record = records[row] = dict(asked.fields_of(records[row]))
                for name, spec in numbers.items():
                    if isinstance(record.get(name), str):
                        record[name] = spec.value_of(spec.read(record[name]))
        for name, steps in document.paths.items() if document else ():
            for record, cell in zip(records, self.cells(name, steps), strict=True):
                if name not in record and not isinstance(cell, dict | list | None):
                    record[name] = cell
        return records

    def batch_for(self, model: Model) -> Batch:
        document = model.document
        values = np.full((len(document.inputs), len(self._applications)), np.nan)
        errors: dict[int, list[ErrorDetail]] = {}
        for position, (name, spec) in enumerate(document.inputs.items()):
            if spec.formula is not None:
                continue
            key = name, spec.model_dump_json(exclude={"terms"})
            if key not in self._read:
                self._read[key] = _column(spec, self.cells(name, document.paths[name]))
            values[position], causes = self._read[key]
            for row, cause in causes.items():
                errors.setdefault(row, []).append(ErrorDetail(name, f"`{name}` {cause}"))
        return model.admit(values, errors, self._as_of if document.dates else None)


def _column(spec: Input, cells: list[Any]) -> tuple[Floats, dict[int, str]]:
    """The values, and for each row that cannot be read, why."""
    kinds = set(map(type, cells)) - {NoneType}
    with suppress(UnreadableError, OverflowError):  # The usual cases, without a call for each cell.
        if isinstance(spec, CategoryInput) and kinds <= {str}:
            codes = {cell: spec.read(cell) for cell in set(cells)}
            return np.array([codes[cell] for cell in cells]), {}
        if isinstance(spec, NumberInput) and kinds <= {int, float}:
            numbers = np.array(cells, np.float64)
            if all(cells[row] is None for row in np.flatnonzero(np.isnan(numbers)).tolist()):
                return numbers, {}
    values, causes = np.full(len(cells), np.nan), {}
    for row, cell in enumerate(cells):
        try:
            values[row] = spec.read(cell)
        except UnreadableError as error:
            causes[row] = str(error)
    return values, causes
