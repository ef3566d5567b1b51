"""The history's routes."""

from scorewright_service.access import AUDITORS, MODEL_READERS
from scorewright_service.api.parameters import Before, Cursor, Limit
from scorewright_service.api.routing import Context, Routes
from scorewright_service.fields import ShortText
from scorewright_service.store.history import Entry
from scorewright_service.store.reads import Read
from scorewright_service.usecases.history import read_history
from scorewright_service.usecases.paging import Page
from scorewright_service.usecases.reads import list_reads

routes = Routes("/v1", "History")


@routes.get("/history", "List every change, newest first", AUDITORS)
def whole_history(context: Context, cursor: Before = None, limit: Limit = 100) -> Page[Entry]:
    return read_history(*context, None, cursor, limit)


@routes.get("/models/{name}/history", "List the changes to a model, newest first", MODEL_READERS)
def model_history(
    context: Context, name: str, cursor: Before = None, limit: Limit = 100
) -> Page[Entry]:
    return read_history(*context, name, cursor, limit)


@routes.get("/reads", "List who has read or exported decisions, newest first", AUDITORS)
def reads(
    context: Context,
    decision_id: ShortText | None = None,
    reader: ShortText | None = None,
    cursor: Cursor = "",
    limit: Limit = 100,
) -> Page[Read]:
    """An entry lists the decisions of one answer. An export has one for each 500."""
    return list_reads(*context, decision_id, reader, cursor, limit)
