"""Parameters that several routes take: cursors, version numbers, ETags, and a file as the body."""

from typing import Annotated, Any

from fastapi import Depends, Header, Path, Query, Request
from pydantic import BeforeValidator, Field

from scorewright_service.api.responses import JSON
from scorewright_service.api.routing import caller_of
from scorewright_service.errors import Malformed
from scorewright_service.fields import Closed, VersionNumber
from scorewright_service.usecases.drafts import read_draft
from scorewright_service.web.requests import read_large_body, service_of

_LARGEST = 2**31 - 1  # of PostgreSQL's integers
_CURSOR = Query(description="The `next_cursor` of the page before.")


def takes_body(media_type: str, schema: dict[str, Any], **more: str) -> dict[str, Any]:
    """A route's `takes`."""
    return {"requestBody": {"required": True, "content": {media_type: {"schema": schema}}, **more}}


TAKES_FILE = takes_body("application/octet-stream", {"type": "string", "format": "binary"})
# YAML is named only in words, since generators of clients warn of it as a type of body.
TAKES_TEXT = takes_body(JSON, {"type": "object"}, description="JSON, or the same in YAML.")


def refuse_form(request: Request) -> None:
    """A form's boundaries would be read as part of the file."""
    if request.headers.get("content-type", "").lower().startswith("multipart/"):
        raise Malformed("send the file itself as the body, as `curl --data-binary @FILE` does")


async def _file(request: Request) -> bytes:
    refuse_form(request)
    return bytes(await read_large_body(request))


def _etag(
    request: Request,
    name: str,
    # Declared for the API's description. It would hold only the first of several lines.
    if_match: Annotated[str | None, Header(description="The draft's `ETag`. Required.")] = None,
) -> str | None:
    """The ETag to write against: of several, the draft's own. `*` counts as none."""
    listed = ",".join(request.headers.getlist("if-match")).split(",")
    etags = {_unaltered(etag) for etag in listed} - {"", "*"}
    if len(etags) > 1:
        current = read_draft(service_of(request), caller_of(request), name).etag
        if current in etags:
            return current
    return min(etags, default=None)


def _unaltered(etag: str) -> str:
    """A proxy that compresses marks the ETag as weak, or adds a suffix such as `-gzip` or `-br`."""
    return etag.strip().removeprefix("W/").replace('"', "").partition("-")[0]


async def _wants_yaml(request: Request) -> bool:
    return "yaml" in request.headers.get("accept", "")


TheFile = Annotated[bytes, Depends(_file)]
IfMatch = Annotated[str | None, Depends(_etag)]
WantsYaml = Annotated[bool, Depends(_wants_yaml)]
Number = Annotated[int, Path(ge=0, le=_LARGEST, description="The version's number.")]
ChosenVersion = Annotated[VersionNumber, Field(strict=True)]  # `true` is not version 1
# A thousand decisions are about 2 MB.
Limit = Annotated[int, Query(ge=1, le=1000, description="The most items to return.")]
Cursor = Annotated[str, _CURSOR]
Before = Annotated[
    Annotated[int, Field(ge=0, le=_LARGEST)] | None,
    BeforeValidator(lambda text: text or None),
    _CURSOR,
]


class Compared(Closed):
    compared_with: Annotated[int, Field(ge=0, strict=True)] | None = Field(
        default=None, description="The active version, as you saw it; 0 for none."
    )
