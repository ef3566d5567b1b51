"""The routes that record what became of loans."""

from pydantic import StrictBool

from scorewright_service.access import DECISION_READERS, SCORERS
from scorewright_service.api.parameters import TAKES_FILE, TheFile
from scorewright_service.api.routing import Context, Routes
from scorewright_service.fields import Closed, Day, ShortText
from scorewright_service.store.outcomes import Outcome
from scorewright_service.usecases import outcomes
from scorewright_service.usecases.decision_lookup import DecisionName
from scorewright_service.usecases.outcome_files import Upload
from scorewright_service.usecases.paging import Page

routes = Routes("/v1", "Outcomes")


class Observed(Closed):
    defaulted: StrictBool
    observed_on: Day


class NamedOutcome(Observed):
    decision_id: ShortText | None = None
    reference: ShortText | None = None
    model: ShortText | None = None


@routes.put("/decisions/{id}/outcome", "Record or correct a decision's outcome", SCORERS, 409, 410)
def put_outcome(context: Context, id: str, outcome: Observed) -> outcomes.Recorded:
    """The latest `observed_on` stands. A scorer may record outcomes of its own decisions only."""
    return outcomes.record_outcome(
        *context, DecisionName(id), outcome.defaulted, outcome.observed_on
    )


@routes.get(
    "/decisions/{id}/outcomes",
    "Read a decision's outcome and its corrections",
    DECISION_READERS,
    410,
)
def outcome_history(context: Context, id: str) -> Page[Outcome]:
    """The current outcome comes first."""
    return Page(outcomes.outcome_history(*context, id), None)


@routes.post("/outcomes", "Record or correct an outcome by reference", SCORERS, 404, 409, 410)
def post_outcome(context: Context, outcome: NamedOutcome) -> outcomes.Recorded:
    """Of several decisions with the reference, it goes to the only one that was approved."""
    name = DecisionName(outcome.decision_id, outcome.reference, outcome.model)
    return outcomes.record_outcome(*context, name, outcome.defaulted, outcome.observed_on)


@routes.post("/outcomes/file", "Record a file of outcomes", SCORERS, 413, takes=TAKES_FILE)
def upload_outcomes(context: Context, file: TheFile, encoding: str | None = None) -> Upload:
    """A table with `decision_id` or `reference`, `defaulted` and `observed_on`.

    A bad row gets an error, and the rest go on.
    """
    return outcomes.upload_outcomes(*context, file, encoding)
