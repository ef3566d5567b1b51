"""The example's log and data sets, so that the console has something to show."""

from datetime import timedelta
from typing import Any

from scorewright_service.access import Caller, Role
from scorewright_service.demo import example
from scorewright_service.demo.database import BANK
from scorewright_service.fields import Period
from scorewright_service.runtime.live_models import ActiveModel
from scorewright_service.runtime.service import Service
from scorewright_service.runtime.storing import store_together
from scorewright_service.runtime.submission import Item, Submission, score_together
from scorewright_service.store import outcomes
from scorewright_service.store.decision_search import Filter
from scorewright_service.store.decisions import Decision
from scorewright_service.store.outcomes import Loan, Outcome
from scorewright_service.store.schema import now
from scorewright_service.usecases import datasets, decisions
from scorewright_service.usecases.models import read_model

_DEMO = Caller("demo", frozenset({Role.ADMIN}))
_DAYS = 90  # The data has no dates, so the log's are made up. Searching by period needs some.
_FILE, _LOG = "credit_data.csv, the training rows", "Logged decisions with outcomes"


def fill(service: Service, name: str) -> None:
    """Do nothing to a model that has decisions. They are stored last, and all at once."""
    if decisions.search(service, _DEMO, Filter(name), "", 1).items:
        return
    training, held_out = example.split_applications()
    there = {each.name for each in datasets.list_datasets(service, _DEMO, "", 100).items}
    if _LOG not in there:
        datasets.from_log(service, _DEMO, _LOG, name, Period())
    if _FILE not in there:
        datasets.upload(service, _DEMO, _FILE, [training.write_csv().encode()])
    _log(service, name, held_out.to_dicts())


def _log(service: Service, name: str, rows: list[dict[str, Any]]) -> None:
    version = read_model(service, _DEMO, name).active_version or 1
    active = ActiveModel(name, version, service.models.version(name, version), suspended=False)
    submissions = [Submission(active, BANK, [_item(n, row)]) for n, row in enumerate(rows, 1)]
    today, known = now(), []
    for number, (submission, row) in enumerate(zip(submissions, rows, strict=True)):
        score_together([submission], today - timedelta(days=_DAYS) * (1 - number / len(rows)))
        made = (submission.outcomes or [])[0]
        if isinstance(made, Decision) and made.decision != "refer":  # which still waits
            outcome = Outcome(row[example.OUTCOME] == "bad", today.date(), BANK, today)
            known.append((Loan(made.id, name, version, made.score), outcome))
    with service.database.writing() as connection:
        store_together(connection, submissions)
        outcomes.add_all(connection, known)


def _item(number: int, row: dict[str, Any]) -> Item:
    application = {field: row[field] for field in example.APPLICATION}
    protected = {field: row[field] for field in example.PROTECTED if row[field] is not None}
    return Item(application, f"demo-{number:04}", protected)
