"""What the routes of a release share: documents as JSON or YAML, ETags and version numbers."""

from typing import Annotated, Any

from fastapi import Depends, Header, Path, Query, Request, Response
from pydantic import BeforeValidator, Field

from scorewright.document import Document
from scorewright.errors import ModelError
from scorewright.formats.model_file import parse_data, to_yaml
from scorewright_service.api.routing import caller_of, json_response
from scorewright_service.fields import VersionNumber
from scorewright_service.usecases.drafts import read_draft
from scorewright_service.web.problems import documented
from scorewright_service.web.requests import service_of

_LARGEST = 2**31 - 1  # of PostgreSQL's integers
_YAML = "application/yaml"
_JSON = {"application/json": {"schema": {"type": "object"}}}
_CONTENT = _JSON | {_YAML: _JSON["application/json"]}

# YAML is named only in words, since generators of clients warn of it as a type of body.
TAKES_TEXT: dict[str, Any] = {
    "requestBody": {"required": True, "description": "JSON, or the same in YAML.", "content": _JSON}
}


def _etag(
    request: Request,
    name: str,
    # Declared for the API's description. It would hold only the first of several lines.
    if_match: Annotated[str | None, Header(description="The draft's `ETag`. Required.")] = None,
) -> str | None:
    """The ETag to write against: of several, the draft's own. `*` names no state, so is none."""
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


IfMatch = Annotated[str | None, Depends(_etag)]
WantsYaml = Annotated[bool, Depends(_wants_yaml)]
Number = Annotated[int, Path(ge=0, le=_LARGEST, description="The version's number.")]
Before = Annotated[
    Annotated[int, Field(ge=0, le=_LARGEST)] | None,
    BeforeValidator(lambda text: text or None),
    Query(description="The `next_cursor` of the page before."),
]
ChosenVersion = Annotated[VersionNumber, Field(strict=True)]  # `true` is not version 1


def data_of(text: bytes) -> Any:
    """A part of a document, read as a model file is."""
    data, repeats = parse_data(text)
    if repeats:
        raise ModelError(repeats)
    return data


def with_etag(response: Response, etag: str) -> Response:
    response.headers["ETag"] = f'"{etag}"'
    response.headers["Cache-Control"] = "no-store"
    return response


def document_response(document: Document, as_yaml: bool) -> Response:
    if as_yaml:
        return Response(to_yaml(document.to_data()), media_type=_YAML)
    return json_response(document.canonical_json())


def returns_document(*problems: int, status: int = 200) -> dict[int | str, dict[str, Any]]:
    return {status: {"description": "The document", "content": _CONTENT}, **documented(*problems)}
