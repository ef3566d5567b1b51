"""The model that a page shows: the draft, or a version."""

from typing import NamedTuple

from pydantic import BaseModel

from scorewright import Model
from scorewright.document import Document
from scorewright_service.access import ASSESSORS
from scorewright_service.console.visit import Visit
from scorewright_service.fields import VersionNumber
from scorewright_service.usecases import drafts
from scorewright_service.usecases.models import read_model
from scorewright_service.usecases.viewing import version_model


class _Choice(BaseModel):
    version: VersionNumber | None = None


class Subject(NamedTuple):
    model: Model
    version: int | None  # None for the draft

    @property
    def document(self) -> Document:
        return self.model.document


def subject_of(visit: Visit, name: str) -> Subject:
    """The version asked for; or else the draft, or the active one for those who see no drafts."""
    version = visit.read(_Choice).version
    if version is None and not visit.may(ASSESSORS):
        version = visit.call(read_model, name).active_version
    if version is None:
        return Subject(visit.call(drafts.draft_model, name), None)
    return Subject(visit.call(version_model, name, version), version)
