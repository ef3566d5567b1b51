"""The task that gives the strategy table of a model, under the cut-offs that someone is trying."""

from collections.abc import Callable
from functools import partial
from typing import Literal

import msgspec
import numpy as np

from scorewright import Model
from scorewright.analysis.probing.applicants import Applicants
from scorewright.analysis.statistics.sample import Sample
from scorewright.analysis.strategy import Band, Strategy, strategy_table
from scorewright.errors import DataError
from scorewright.scoring.batch import Batch
from scorewright_service.governance.task_requests import PolicyTrial
from scorewright_service.store.database import Database
from scorewright_service.store.decision_search import Filter
from scorewright_service.store.log_stream import logged_applications
from scorewright_service.tasks.sources import from_file, past_applications

_ROWS = 5_000  # Shares to about a point, soon enough to follow a drag.
_LEAST_LOGGED = 100  # With fewer, the curve would be noise, and would show single applicants.


class Trial(msgspec.Struct, frozen=True):
    """Only a file has outcomes. Elsewhere every default rate is the one that the model predicts."""

    strategy: Strategy
    saved: Band | None
    source: Literal["file", "log", "made_up"]
    rows: int
    notes: list[str]


def try_cut_offs(database: Database, saved: Model, asked: PolicyTrial) -> Trial:
    tried = Model(saved.document.replace(policy=asked.policy and asked.policy.model_dump()))

    def beside(found: Strategy, table: Callable[[Model], Strategy]) -> Band | None:
        is_same = saved.document.policy == tried.document.policy
        return (found if is_same else table(saved)).current

    if asked.dataset is None:
        logged = _logged(database, saved)
        sample = _predicted(saved, logged or _made_up(saved))
        found = strategy_table(tried, sample)
        before = beside(found, lambda model: strategy_table(model, sample))
        return Trial(found, before, "log" if logged else "made_up", len(sample), [])

    from scorewright.learning.strategy import cutoffs

    target = asked.target or ""
    frame = from_file(database, asked.dataset, [target, *saved.document.asked_inputs])
    run = partial(cutoffs, frame=frame, target=target, bad=asked.bad, good=asked.good)
    summary = run(tried, gain=asked.gain, loss=asked.loss)
    table = Strategy(summary.cut_offs, summary.current, summary.proposed)
    notes = [note.message for note in summary.notes]
    return Trial(table, beside(table, run), "file", summary.rows.used, notes)


def _logged(database: Database, model: Model) -> Batch | None:
    dated = bool(model.document.dates)
    pieces = logged_applications(database, Filter(model.name), limit=_ROWS, with_days=dated)
    rows = [row for piece in pieces for row in piece]
    batch = past_applications(database, rows).batch_for(model) if rows else None
    return batch if batch and len(rows) - len(batch.errors) >= _LEAST_LOGGED else None


def _made_up(model: Model) -> Batch:
    return model.admit(Applicants(model.document).like_training(_ROWS))


def _predicted(model: Model, batch: Batch) -> Sample:
    """Each applicant counts as that part of a default which the model expects."""
    values = np.ascontiguousarray(np.delete(batch.values, list(batch.errors), axis=1))
    expected = model.decide(Batch(values, {}), reasons=False).probability_of_default
    if np.isnan(expected).all():
        raise DataError("no rule fires for any applicant, so there is no score to cut off")
    return Sample(values, np.nan_to_num(expected, nan=float(np.nanmean(expected))))
