"""The form that starts a job: reading it, and filling it in again."""

import re
from collections.abc import Mapping
from typing import Any

from scorewright.document.spellings import code_name
from scorewright.errors import ErrorDetail
from scorewright_service.console.formatting import JOB_LABELS, typed
from scorewright_service.console.request_context import RequestContext, validated
from scorewright_service.errors import InvalidRequest
from scorewright_service.governance.task_requests import JobRequest, Options

NEW_RULES = "learn"  # The form's kind of job for `train` with `learn_rules`.
_PERCENTAGES = ("default_rate", "approval_rate", "network_share")
_USES = ("number", "categories", "protected", "exclude")
_SPECIAL = "special:"
# In `99,999` a comma parts nothing.
_BETWEEN_CODES = re.compile(r";|,(?=\D)")


def read_request(context: RequestContext) -> JobRequest:
    """A column's choices come as `use=exclude:COLUMN`, `direction=safer:COLUMN` and so on."""
    fields = context.fields
    uses, directions = _chosen(context, "use"), _chosen(context, "direction")
    given: dict[str, Any] = {use: [c for c, u in uses.items() if u == use] for use in _USES}
    given |= {name: fields.getlist(name) for name in ("keep", "by")}
    given |= {name: context.text(name) or None for name in ("weight", "date", "compare")}
    given |= {name: context.share(name, JOB_LABELS[name]) for name in _PERCENTAGES}
    given["free"] = [column for column, way in directions.items() if way == "free"]
    given["monotone"] = {column: way for column, way in directions.items() if way != "free"}
    given["special"] = {
        column: _codes(column, text)
        for name, text in fields.items()
        if (column := name.removeprefix(_SPECIAL)) != name and text.strip()
    }
    kind = context.text("kind")
    try:
        request = {
            "kind": "train" if kind == NEW_RULES else kind,
            "learn_rules": kind == NEW_RULES,
            "dataset": context.text("dataset"),
            "drop": fields.getlist("drop"),
            "options": context.read(Options, **given),
        }
        return validated(JobRequest, request | read_outcome(context))
    except InvalidRequest as refusal:
        raise InvalidRequest(map(_by_label, refusal.errors)) from None


def read_outcome(context: RequestContext) -> dict[str, Any]:
    """The values that were ticked, and those too rare to list, which are typed."""
    outcome: dict[str, Any] = {"target": context.text("target") or None}
    for name in ("bad", "good"):
        more = [value.strip() for value in context.text(f"other_{name}").split(";")]
        outcome[name] = [*context.fields.getlist(name), *filter(None, more)] or None
    return outcome


def as_typed(request: JobRequest) -> dict[str, Any]:
    """What the form's controls hold for this request."""
    options = request.options
    shares = {name: getattr(options, name) for name in _PERCENTAGES}
    return (
        options.model_dump()
        | {
            name: f"{100 * share:.12g}" if share is not None else ""
            for name, share in shares.items()
        }
        | {
            "kind": NEW_RULES if request.learn_rules else request.kind,
            "drop": request.drop,
            "target": request.target,
            "use": {column: use for use in _USES for column in getattr(options, use)},
            "direction": dict.fromkeys(options.free, "free") | options.monotone,
            "special": {column: _spelled(codes) for column, codes in options.special.items()},
            "network_limit": typed(options.network_limit),
            "seed": options.seed or "",
        }
    )


def _chosen(context: RequestContext, name: str) -> dict[str, str]:
    pairs = (value.partition(":") for value in context.fields.getlist(name) if value)
    return {column: choice for choice, _, column in pairs}


def _codes(column: str, text: str) -> dict[str, float]:
    codes = {}
    for entry in filter(str.strip, _BETWEEN_CODES.split(text)):
        name, _, figure = entry.rpartition("=")
        if not re.fullmatch(r"\s*[-−+]?\d{1,20}(\.\d+)?(e[-+]?\d\d?)?\s*", figure):
            place = "every column" if column == "*" else f"`{column}`"
            message = f"write the special codes of {place} like this: -9; withheld = 99999999"
            raise InvalidRequest([ErrorDetail(_SPECIAL + column, message)])
        code = float(figure.replace("−", "-"))
        codes[name.strip() or code_name(code)] = code
    return codes


def _spelled(codes: Mapping[str, float]) -> str:
    return "; ".join(
        typed(code) if name == code_name(code) else f"{name} = {typed(code)}"
        for name, code in codes.items()
    )


def _by_label(error: ErrorDetail) -> ErrorDetail:
    if error.field not in JOB_LABELS:
        return error
    cause = error.message.partition(": ")[2]
    if error.field in _PERCENTAGES:
        cause = "must lie between 0% and 100%"
    return error._replace(message=f"“{JOB_LABELS[error.field]}”: {cause}")
