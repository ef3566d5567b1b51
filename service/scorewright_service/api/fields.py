"""Parts that several routes' requests share."""

from typing import Annotated

from pydantic import Field

from scorewright_service.api.items import MAX_TEXT
from scorewright_service.fields import Closed, Moment, VersionNumber

_FILE = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
TAKES_FILE = {"requestBody": {"required": True, "content": _FILE}}

ShortText = Annotated[str, Field(min_length=1, max_length=MAX_TEXT)]


class Period(Closed):
    version: VersionNumber | None = None
    since: Moment | None = Field(
        None, description="A date or a time; UTC unless it says otherwise."
    )
    until: Moment | None = Field(None, description="The period stops just before this.")
