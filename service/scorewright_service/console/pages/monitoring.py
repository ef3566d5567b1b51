"""A version's charts and alarms, and its validation report."""

from fastapi import Response
from fastapi.responses import HTMLResponse

from scorewright_service.api.fields import Period
from scorewright_service.api.monitoring import REPORT_HEADERS
from scorewright_service.console.guard import pages
from scorewright_service.console.visit import TheVisit
from scorewright_service.usecases import monitoring
from scorewright_service.usecases.models import read_model
from scorewright_service.usecases.viewing import version_model

router = pages()


@router.get("/monitoring")
def page(visit: TheVisit, name: str) -> Response:
    period = visit.read(Period)
    if not (period.version or visit.call(read_model, name).active_version):
        return visit.page("monitoring.html", name, found=None)
    found = visit.call(monitoring.monitor_version, name, **dict(period))
    document = visit.call(version_model, name, found.version).document
    return visit.page("monitoring.html", name, found=found, document=document)


@router.get("/report")
def report(visit: TheVisit, name: str) -> Response:
    html = visit.call(monitoring.report_on_log, name, **dict(visit.read(Period)))
    return HTMLResponse(html, headers=REPORT_HEADERS)
