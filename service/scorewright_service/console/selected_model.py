"""The model that a page shows: the draft, or a version."""

from typing import NamedTuple

from pydantic import BaseModel

from scorewright import Model
from scorewright.document import Document
from scorewright_service.access import ASSESSORS
from scorewright_service.console.request_context import RequestContext
from scorewright_service.fields import VersionNumber
from scorewright_service.usecases.models import compiled_model, read_model


class _Choice(BaseModel):
    version: VersionNumber | None = None


class SelectedModel(NamedTuple):
    model: Model
    version: int | None  # None for the draft

    @property
    def document(self) -> Document:
        return self.model.document


def selected_model(context: RequestContext, name: str) -> SelectedModel:
    """The version asked for; or else the draft, or the active one for those who see no drafts."""
    version = context.read(_Choice).version
    if version is None and not context.may(ASSESSORS):
        version = context.call(read_model, name).active_version
    return SelectedModel(context.call(compiled_model, name, version), version)
