"""What the OpenAPI document needs beyond what FastAPI works out."""

from collections.abc import Iterator
from typing import Any

from scorewright_service.api import scoring_schemas
from scorewright_service.api.routing import ROLES
from scorewright_service.web.problems import Problem

DESCRIPTION = """\
Credit scoring with readable fuzzy rules and a neural network.

Every route under `/v1` needs `Authorization: Bearer KEY`. The operator makes keys with
`scorewright keys create NAME --role ROLE`. With single sign-on, an access token may stand in for
the key. Errors are RFC 9457 problems.
"""


def complete(document: dict[str, Any]) -> dict[str, Any]:
    components = document.setdefault("components", {})
    components["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
    problem = Problem.model_json_schema(
        ref_template=scoring_schemas.REFERENCE.format(name="{model}")
    )
    schemas = components.setdefault("schemas", {})
    schemas.update(problem.pop("$defs"), Problem=problem, **scoring_schemas.components())
    for operations in document["paths"].values():
        for operation in operations.values():
            if ROLES in operation:
                roles = ", ".join(operation[ROLES])
                text = f"{operation.get('description', '')}\n\n**Roles:** {roles}."
                operation["description"] = text.lstrip()
            _simplify_optional_body(operation.get("requestBody", {}))
    for schema in _objects([document["paths"], schemas]):
        _simplify(schema)
    for name, schema in schemas.items():
        schema["title"] = name
    return document


def _simplify_optional_body(body: dict[str, Any]) -> None:
    """A generated client cannot leave out a body that may also be null."""
    for media in body.get("content", {}).values():
        match media["schema"].get("anyOf"):
            case [schema, {"type": "null"}]:
                media["schema"] = schema


def _simplify(schema: dict[str, Any]) -> None:
    # Generators name a class after its title, and leave out the answers in which one repeats.
    # A schema without a title is named after its place, which is its own.
    if isinstance(schema.get("title"), str):  # and not a property of that name
        del schema["title"]
    # A pair of numbers is said as a list of two, since many tools misread `prefixItems`.
    if (places := schema.get("prefixItems")) and all(each == places[0] for each in places):
        schema["items"] = schema.pop("prefixItems")[0]


def _objects(part: Any) -> Iterator[dict[str, Any]]:
    if isinstance(part, dict):
        yield part
        part = list(part.values())
    for member in part if isinstance(part, list) else ():
        yield from _objects(member)
