"""The applicant of Try and of the plot, whom the draft and the active version both score.

It is sent as a form, so that it stays out of URLs and logs, and `static/kept.js` keeps it.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from scorewright import Model
from scorewright.analysis.probing.ranges import range_of
from scorewright.document import Document
from scorewright.document.inputs import Input
from scorewright.errors import ApplicationError
from scorewright_service.access import ASSESSORS
from scorewright_service.console.examples import TYPICAL, examples, first_example
from scorewright_service.console.formatting import typed
from scorewright_service.console.links import INPUT_FIELD
from scorewright_service.console.request_context import RequestContext
from scorewright_service.console.selected_model import SelectedModel, selected_model
from scorewright_service.usecases.models import compiled_model, read_model


class Field(NamedTuple):
    name: str
    input: str
    spec: Input
    span: tuple[float, float, float] | None


class ApplicantForm:
    """As it was sent or a finding's link has it, or else with an example.

    `other` is the model that `selected` is compared with, if the two differ.
    """

    def __init__(self, context: RequestContext, name: str) -> None:
        self.model_name, self.selected = name, selected_model(context, name)
        self.active_version = active = context.call(read_model, name).active_version
        self.other: SelectedModel | None = None
        if active and (self.selected.version != active or context.may(ASSESSORS)):
            version = None if self.selected.version == active else active
            other = SelectedModel(context.call(compiled_model, name, version), version)
            if other.document.content_hash != self.selected.document.content_hash:
                self.other = other
        self.texts, self.example = dict(context.fields), ""
        if not any(field.startswith(INPUT_FIELD) for field in context.fields):
            self._load(context.text("example"))

    @property
    def as_of(self) -> str | None:
        return self.texts.get("as_of") or None

    @property
    def sides(self) -> list[SelectedModel]:
        return [self.selected, self.other] if self.other else [self.selected]

    @property
    def examples(self) -> list[str]:
        return list(dict.fromkeys(label for model in self._models for label in examples(model)))

    def title(self, side: SelectedModel) -> str:
        if side.version is None:
            return "Draft"
        return f"Version {side.version}{', active' if side.version == self.active_version else ''}"

    def sections(self) -> dict[str, list[Field]]:
        """The fields under their headings, each field once."""
        own, idle = list(_fields(self.selected.document)), self.selected.document.idle_inputs
        found = {
            "": [field for field in own if field.input not in idle],
            "Accepted, but not used by this model": [f for f in own if f.input in idle],
        }
        if self.other:
            known = {field.name for field in own}
            more = [field for field in _fields(self.other.document) if field.name not in known]
            found[f"Read only by: {self.title(self.other)}"] = more
        return {heading: fields for heading, fields in found.items() if fields}

    def application(self, document: Document) -> dict[str, Any]:
        values = {}
        for name, spec in document.asked_inputs.items():
            text = self.texts.get(_field_name(name, spec), "").strip()
            values[name] = _number(text) if spec.type == "number" else text or None
        return document.application_of(values)

    @property
    def _models(self) -> list[Model]:
        """The active one first."""
        return [s.model for s in sorted(self.sides, key=lambda s: s.version != self.active_version)]

    def _load(self, label: str) -> None:
        """The active version's example, so that no edit of the draft makes it someone else."""
        self.example = label if label in self.examples else first_example(self._models[0])
        self.texts, own = {}, self.selected.model
        for wanted in (TYPICAL, self.example):
            for model in reversed(self._models):
                self.texts |= _texts(model, wanted)
        try:
            own.score(self.application(own.document), reasons=False)
        except ApplicationError:
            self.texts |= _texts(own, TYPICAL) | _texts(own, self.example)


def _field_name(name: str, spec: Input) -> str:
    return INPUT_FIELD + (spec.path or name)


def _fields(document: Document) -> Iterator[Field]:
    for name, spec in document.asked_inputs.items():
        span = range_of(document, name, spec) if spec.type == "number" else None
        yield Field(_field_name(name, spec), name, spec, span)


def _texts(model: Model, label: str) -> dict[str, str]:
    if label not in examples(model):
        return {}
    values, asked = model.document.fields_of(examples(model)[label]), model.document.asked_inputs
    return {_field_name(name, spec): typed(values.get(name)) for name, spec in asked.items()}


def _number(text: str) -> float | str | None:
    """What is no number stays text, for the model to refuse by its field's name."""
    try:
        return float(text.replace("−", "-"))
    except ValueError:
        return text or None
