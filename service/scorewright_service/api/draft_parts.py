"""The routes of one part of a draft. Each kind of part is read, set and removed alike."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from fastapi import Depends, Response

from scorewright.errors import ErrorDetail
from scorewright_service.access import EDITORS
from scorewright_service.api.documents import TAKES_TEXT, IfMatch, data_of, with_etag
from scorewright_service.api.files import TheFile
from scorewright_service.api.routing import TheCaller, TheService, for_roles, resource
from scorewright_service.api.structs import answer, returns
from scorewright_service.errors import InvalidRequest
from scorewright_service.usecases import drafts
from scorewright_service.usecases.drafts import Draft, Path
from scorewright_service.web.problems import documented

router = resource("/models/{name}/draft", "Drafts")

Setting = Literal["inference", "policy", "scale", "blend", "output", "locked", "description"]

_EXAMPLE = {"rule": "IF income IS low AND amount IS large THEN risk IS high"}
_RULE = {
    "type": "object",
    "properties": {"rule": {"type": "string"}},
    "required": ["rule"],
    "examples": [_EXAMPLE],
}
_TAKES_RULE = {
    "requestBody": {"required": True, "content": {"application/json": {"schema": _RULE}}}
}


def _rule(id: str) -> Path:
    return "rules", id


def _term(input: str, term: str) -> Path:
    return "inputs", input, "terms", term


def _input(input: str) -> Path:
    return "inputs", input


def _output_term(term: str) -> Path:
    return "output", "terms", term


def _setting(setting: Setting) -> Path:
    return (setting,)


def _value(path: Path, text: bytes) -> Any:
    data = data_of(text)
    if path[0] != "rules":
        return data
    if not isinstance(data, dict) or data.keys() != {"rule"}:
        raise InvalidRequest([ErrorDetail("rule", 'the body must be {"rule": "IF … THEN …"}')])
    return data["rule"]


def _response(draft: Draft, path: Path, status: int = 200) -> Response:
    part = drafts.part_of(draft.document, path)
    return with_etag(answer({"rule": part} if path[0] == "rules" else part, status), draft.etag)


def _add_routes(address: str, part: str, locate: Callable[..., Path]) -> None:
    Where = Annotated[Path, Depends(locate)]
    takes = _TAKES_RULE if locate is _rule else TAKES_TEXT

    @router.get(
        address,
        summary=f"Read {part}",
        responses=returns(Any, 404),
        openapi_extra=for_roles(EDITORS),
    )
    def read_part(service: TheService, caller: TheCaller, name: str, path: Where) -> Response:
        return _response(drafts.read_draft(service, caller, name), path)

    @router.put(
        address,
        summary=f"Set {part}",
        responses=returns(Any, 404, 412, 428) | returns(Any, status=201),
        openapi_extra=for_roles(EDITORS, **takes),
    )
    def put_part(
        service: TheService, caller: TheCaller, name: str, path: Where, text: TheFile, etag: IfMatch
    ) -> Response:
        draft, is_new = drafts.put_part(service, caller, name, path, _value(path, text), etag)
        return _response(draft, path, 201 if is_new else 200)

    @router.delete(
        address,
        summary=f"Remove {part}",
        status_code=204,
        responses=documented(404, 412, 428),
        openapi_extra=for_roles(EDITORS),
    )
    def delete_part(
        service: TheService, caller: TheCaller, name: str, path: Where, etag: IfMatch
    ) -> Response:
        draft = drafts.delete_part(service, caller, name, path, etag)
        return with_etag(Response(status_code=204), draft.etag)


# A name may hold a slash, as `debt/income` does; so the longer address comes first.
_add_routes("/rules/{id:path}", "a rule", _rule)
_add_routes("/inputs/{input:path}/terms/{term:path}", "an input's term", _term)
_add_routes("/inputs/{input:path}", "an input", _input)
_add_routes("/output/terms/{term:path}", "a term of the output", _output_term)
_add_routes("/settings/{setting}", "a setting", _setting)
