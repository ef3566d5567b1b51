"""What the OpenAPI document needs beyond what FastAPI works out."""

from typing import Any

from scorewright_service.api import scoring_schemas
from scorewright_service.api.problems import Problem
from scorewright_service.api.routing import ROLES

DESCRIPTION = """\
Credit scoring with readable fuzzy rules and a neural network.

Every route under `/v1` needs `Authorization: Bearer KEY`. The operator makes keys with
`scorewright keys create NAME --role ROLE`. Errors are RFC 9457 problems.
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
    return document
