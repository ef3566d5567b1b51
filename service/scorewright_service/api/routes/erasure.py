"""The routes of erasure and legal holds. References travel in bodies, never in URLs."""

from fastapi import Response

from scorewright_service.access import ADMINS, AUDITORS
from scorewright_service.api.parameters import Cursor, Limit
from scorewright_service.api.routing import Context, Routes
from scorewright_service.fields import Closed, ShortText
from scorewright_service.store.holds import Hold
from scorewright_service.usecases import erasure
from scorewright_service.usecases.paging import Page

routes = Routes("/v1", "Erasure")


class Applicant(Closed):
    reference: ShortText | None = None
    decision_id: ShortText | None = None


class NewHold(Applicant):
    reason: str


@routes.post(
    "/erasures", "Erase an applicant's personal data", ADMINS, 404, 409, status=201, or_status=200
)
def erase(context: Context, response: Response, applicant: Applicant) -> erasure.Erasure:
    """Every decision of the `reference`, or the one with the `decision_id`, becomes a stub.

    Their rows leave the uploaded data sets. That cannot be undone. 200 means that nothing was left.
    """
    done = erasure.erase_applicant(*context, **dict(applicant))
    response.status_code = 201 if done.erased or done.datasets else 200
    return done


@routes.post("/holds", "Place a legal hold", ADMINS, 404, 410, status=201)
def place_hold(context: Context, hold: NewHold) -> Hold:
    """Keep one decision, or all those of a reference, from erasure and retention."""
    return erasure.place_hold(*context, **dict(hold))


@routes.get("/holds", "List the legal holds in force", AUDITORS)
def list_holds(context: Context, cursor: Cursor = "", limit: Limit = 100) -> Page[Hold]:
    return erasure.list_holds(*context, cursor, limit)


@routes.delete("/holds/{id}", "Release a legal hold", ADMINS, status=204)
def release_hold(context: Context, id: str) -> None:
    erasure.release_hold(*context, id)
