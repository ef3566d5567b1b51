"""Routes whose body is a file."""

from typing import Annotated

from fastapi import Depends, Request

from scorewright_service.errors import Malformed
from scorewright_service.web.requests import read_large_body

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
