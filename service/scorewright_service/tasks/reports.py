"""The validation report of a stored version, on the log or on an uploaded table."""

import hashlib
from typing import Any

from scorewright import Model
from scorewright.errors import DataError
from scorewright_service.errors import TooLarge
from scorewright_service.store import existing, left_out
from scorewright_service.store.database import Database
from scorewright_service.store.decision_groups import GROUP_SIZE
from scorewright_service.store.decision_search import Filter, Ids
from scorewright_service.store.log_stream import logged_applications
from scorewright_service.tasks.sources import LOGGED_OUTCOME, MAX_CELLS


def on_log(database: Database, wanted: Filter, groups: Ids | None = None) -> str:
    """Decisions without an outcome count too, or drift and fairness would miss the declined.

    `groups` narrows the period: see `store/decision_groups.py`.
    """
    import polars as pl

    from scorewright.analysis.report import validation_report
    from scorewright_service.tasks.log_tables import report_table

    name, version = wanted.model or "", wanted.version or 0
    model = Model(database.read(existing.document, name, version))
    attributes: dict[str, str] = {}
    frames, cells, ids = [], 0, groups or wanted.ids
    for piece in logged_applications(database, wanted, with_days=bool(model.document.dates)):
        if not (piece := [each for each in piece if ids.start <= each.id < ids.stop]):
            continue
        frames.append(report_table(model, piece, attributes))
        cells += len(piece) * frames[-1].width
        if cells > MAX_CELLS:
            raise TooLarge(f"a report takes at most {MAX_CELLS:,} cells; ask for a shorter period")
    apart = database.read(left_out.count, wanted, ids)
    if not frames and apart.erased:
        raise DataError(apart.explain(f"version {version} has nothing left to report on"))
    if not frames:
        raise DataError(f"version {version} has no decision in that period to report on")
    bounds = (("from", wanted.since), ("until", wanted.until))
    period = "".join(f" {word} {moment:%F %RZ}" for word, moment in bounds if moment)
    period += f", in whole groups of {GROUP_SIZE}" if groups else ""
    source = apart.explain(
        f"the logged decisions of version {version}{period}; outcomes are of approved loans "
        "only, and so say little about the declined"
    )
    table = pl.concat(frames, how="diagonal")
    options: dict[str, Any] = {"protected": list(attributes.values()), "erased": apart.erased}
    return validation_report(
        model, table, LOGGED_OUTCOME, source=source, version=version, **options
    )


def on_file(
    database: Database, /, name: str, version: int, file: bytes, target: str, **options: Any
) -> str:
    from scorewright.analysis.report import validation_report
    from scorewright.tables.reading import read_table

    model = Model(database.read(existing.document, name, version))
    encoding = options.pop("encoding", None)
    table = read_table(file, expect=[target, *model.document.asked_inputs], encoding=encoding)
    source = f"an uploaded file, SHA-256 {hashlib.sha256(file).hexdigest()}"
    return validation_report(model, table, target, source=source, version=version, **options)
