"""The routes of one part of a draft. Each kind of part is read, set and removed alike."""

from collections.abc import Callable
from inspect import Parameter, Signature
from typing import Annotated, Any, Literal

from fastapi import Depends, Response
from starlette.routing import compile_path

from scorewright.errors import ErrorDetail, ModelError
from scorewright.formats.model_file import parse_data
from scorewright_service.access import EDITORS
from scorewright_service.api.parameters import TAKES_TEXT, IfMatch, TheFile, takes_body
from scorewright_service.api.responses import JSON, with_etag
from scorewright_service.api.routing import Context, Routes
from scorewright_service.errors import InvalidRequest
from scorewright_service.usecases import drafts
from scorewright_service.usecases.drafts import Draft, Path

routes = Routes("/v1/models/{name}/draft", "Drafts")

Setting = Literal[
    "inference",
    "policy",
    "scale",
    "blend",
    "output",
    "locked",
    "description",
    "base_points",
    "network_limit",
    "grades",
    "other_fields",
]

_EXAMPLE = {"rule": "IF income IS low AND amount IS large THEN risk IS high"}
_RULE = {
    "type": "object",
    "properties": {"rule": {"type": "string"}},
    "required": ["rule"],
    "examples": [_EXAMPLE],
}
_TAKES_RULE = takes_body(JSON, _RULE)


def _locator(url: str) -> Callable[..., Path]:
    """A URL's steps are the keys of the document. FastAPI finds its parameters by the signature."""
    _, template, names = compile_path(url)

    def locate(**given: str) -> Path:
        return tuple(step.format(**given) for step in template.split("/")[1:])

    parameters = [Parameter(name, Parameter.KEYWORD_ONLY, annotation=str) for name in names]
    locate.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    return locate


def _setting(setting: Setting) -> Path:
    return drafts.NETWORK_LIMIT if setting == "network_limit" else (setting,)


def _value(path: Path, text: bytes) -> Any:
    data, repeats = parse_data(text)
    if repeats:
        raise ModelError(repeats)
    if path[0] != "rules":
        return data
    if not isinstance(data, dict) or data.keys() != {"rule"}:
        raise InvalidRequest([ErrorDetail("rule", 'the body must be {"rule": "IF … THEN …"}')])
    return data["rule"]


def _part(response: Response, draft: Draft, path: Path) -> Any:
    part = drafts.part_of(draft.document, path)
    with_etag(response, draft.etag)
    return {"rule": part} if path[0] == "rules" else part


def _add_routes(url: str, part: str, locate: Callable[..., Path] | None = None) -> None:
    Where = Annotated[Path, Depends(locate or _locator(url))]
    takes = _TAKES_RULE if url.startswith("/rules/") else TAKES_TEXT

    @routes.get(url, f"Read {part}", EDITORS)
    def read_part(context: Context, response: Response, name: str, path: Where) -> Any:
        return _part(response, drafts.read_draft(*context, name), path)

    @routes.put(url, f"Set {part}", EDITORS, 412, 428, or_status=201, takes=takes)
    def put_part(
        context: Context, response: Response, name: str, path: Where, text: TheFile, etag: IfMatch
    ) -> Any:
        draft, is_new = drafts.put_part(*context, name, path, _value(path, text), etag)
        response.status_code = 201 if is_new else 200
        return _part(response, draft, path)

    @routes.delete(url, f"Remove {part}", EDITORS, 412, 428, status=204)
    def delete_part(context: Context, name: str, path: Where, etag: IfMatch) -> Response:
        draft = drafts.delete_part(*context, name, path, etag)
        return with_etag(Response(status_code=204), draft.etag)


# A name may hold a slash, as `debt/income` does; so the longer URL comes first.
_add_routes("/rules/{id:path}", "a rule")
_add_routes("/inputs/{input:path}/terms/{term:path}", "an input's term")
_add_routes("/inputs/{input:path}", "an input")
_add_routes("/output/terms/{term:path}", "a term of the output")
_add_routes("/factors/{factor:path}/terms/{term:path}", "a factor's term")
_add_routes("/factors/{factor:path}", "a factor")
_add_routes("/offers/{offer:path}/terms/{term:path}", "an offer's term")
_add_routes("/offers/{offer:path}", "an offer")
_add_routes("/settings/{setting}", "a setting", _setting)
