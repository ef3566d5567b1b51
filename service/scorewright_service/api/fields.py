"""Parts that several routes' requests share."""

from typing import Annotated

from fastapi import Depends, Request
from pydantic import Field

from scorewright_service import fields
from scorewright_service.api.items import MAX_TEXT
from scorewright_service.api.routing import read_large_body
from scorewright_service.errors import Malformed

_FILE = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
TAKES_FILE = {"requestBody": {"required": True, "content": _FILE}}


def refuse_form(request: Request) -> None:
    """A form's boundaries would be read as part of the file."""
    if request.headers.get("content-type", "").lower().startswith("multipart/"):
        raise Malformed("send the file itself as the body, as `curl --data-binary @FILE` does")


async def _file(request: Request) -> bytes:
    refuse_form(request)
    return bytes(await read_large_body(request))


TheFile = Annotated[bytes, Depends(_file)]
ShortText = Annotated[str, Field(min_length=1, max_length=MAX_TEXT)]


class Period(fields.Period):
    version: fields.VersionNumber | None = None
