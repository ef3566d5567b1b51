"""A version's charts and alarms, and its validation report."""

from fastapi import Response

from scorewright_service.console.guard import pages
from scorewright_service.console.visit import TheVisit
from scorewright_service.fields import VersionPeriod
from scorewright_service.usecases import monitoring
from scorewright_service.usecases.models import read_model
from scorewright_service.usecases.viewing import version_model
from scorewright_service.web.reports import report_response

router = pages()


@router.get("/monitoring")
def page(visit: TheVisit, name: str) -> Response:
    period = visit.read(VersionPeriod)
    if not (period.version or visit.call(read_model, name).active_version):
        return visit.page("monitoring.html", name, found=None)
    found = visit.call(monitoring.monitor_version, name, **dict(period))
    document = visit.call(version_model, name, found.version).document
    return visit.page("monitoring.html", name, found=found, document=document)


@router.get("/report")
def report(visit: TheVisit, name: str) -> Response:
    return report_response(
        visit.call(monitoring.report_on_log, name, **dict(visit.read(VersionPeriod)))
    )
