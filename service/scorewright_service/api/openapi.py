"""What the OpenAPI document needs beyond what FastAPI works out."""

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
    _simplify_tuples(document)
    _drop_titles([document["paths"], schemas])
    for name, schema in schemas.items():
        schema["title"] = name
    return document


def _simplify_optional_body(body: dict[str, Any]) -> None:
    """A generated client cannot leave out a body that may also be null."""
    for media in body.get("content", {}).values():
        match media["schema"].get("anyOf"):
            case [schema, {"type": "null"}]:
                media["schema"] = schema


def _drop_titles(part: Any) -> None:
    """Generators name a class after its title, and leave out the answers in which one repeats.

    A schema without a title is named after its place, which is its own.
    """
    if isinstance(part, dict):
        if isinstance(part.get("title"), str):  # and not a property of that name
            del part["title"]
        part = list(part.values())
    for member in part if isinstance(part, list) else ():
        _drop_titles(member)


def _simplify_tuples(part: Any) -> None:
    """Say a pair of numbers as a list of two, since many tools misread `prefixItems`."""
    if isinstance(part, dict):
        if (places := part.get("prefixItems")) and all(each == places[0] for each in places):
            part["items"] = part.pop("prefixItems")[0]
        part = list(part.values())
    for member in part if isinstance(part, list) else ():
        _simplify_tuples(member)
