"""After a rollback, reading the applications that callers still shape for a replaced version."""

from collections.abc import Sequence
from typing import Any

from scorewright.document import Document
from scorewright.document.paths import spell_path, value_at
from scorewright.errors import ErrorDetail
from scorewright.scoring.nesting import Node
from scorewright.scoring.protected import is_protected, split_protected


class ReplacedInputs:
    def __init__(self, active: Document, replaced: Sequence[Document]) -> None:
        self._active = active
        self._replaced = [_Shape(document) for document in replaced]
        # It tolerates other fields, and still never takes a misspelt input for a missing one.
        self._tolerant = _Shape(active.model_copy(update={"other_fields": "ignore"}))

    def accept(self, application: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]] | None:
        """The application with the active version's inputs in place, and its protected attributes.

        None if it holds a field that neither version takes. The active one then says why.
        """
        for shape in self._replaced:
            if shape.fits(application, self._tolerant) and self._tolerant.fits(application, shape):
                rest, protected = split_protected(shape.document, application)
                fields = self._fields(application, shape.document)
                return self._active.application_of(fields, rest), protected
        return None

    def inputs_of(self, accepted: dict[str, Any]) -> dict[str, Any]:
        """What the active version reads of it. An application with none of that stays empty."""
        return self._active.application_of(self._fields(accepted, self._active))

    def _fields(self, application: dict[str, Any], sent_to: Document) -> dict[str, Any]:
        """An input that has moved is taken from its newer place."""
        fields = {}
        for name, steps in self._active.paths.items():
            value = value_at(application, steps)
            if isinstance(value, dict | list | None) and name in sent_to.paths:
                value = value_at(application, sent_to.paths[name])
            if value is not None:
                fields[name] = value
        return fields


class _Shape:
    """Where a version looks for its inputs."""

    def __init__(self, document: Document) -> None:
        self.document, self._root = document, Node(document)
        paths = document.paths.values()
        self._inputs = set(map(spell_path, paths))
        self._places = {spell_path(p[:depth]) for p in paths for depth in range(1, len(p) + 1)}

    def fits(self, application: dict[str, Any], other: "_Shape") -> bool:
        """Whether all that is out of place here belongs to the other version."""
        errors: list[ErrorDetail] = []
        self._root.collect(application, {}, errors)
        return all(map(other._explains, errors))

    def _explains(self, error: ErrorDetail) -> bool:
        if error.code != "unknown_field":
            return error.field in self._inputs
        return error.field in self._places or is_protected(self.document, error.field)
