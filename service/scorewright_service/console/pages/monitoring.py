"""A version's charts and alarms, and its validation report."""

from fastapi import Response

from scorewright_service.console.guard import pages
from scorewright_service.console.request_context import TheContext
from scorewright_service.fields import VersionPeriod
from scorewright_service.usecases import monitoring
from scorewright_service.usecases.models import read_model
from scorewright_service.usecases.versions import version_model
from scorewright_service.web.reports import report_response

router = pages()


@router.get("/monitoring")
def page(context: TheContext, name: str) -> Response:
    period = context.read(VersionPeriod)
    if not (period.version or context.call(read_model, name).active_version):
        return context.page("monitoring.html", name, found=None)
    found = context.call(monitoring.monitor_version, name, **dict(period))
    document = context.call(version_model, name, found.version).document
    return context.page("monitoring.html", name, found=found, document=document)


@router.get("/report")
def report(context: TheContext, name: str) -> Response:
    return report_response(
        context.call(monitoring.report_on_log, name, **dict(context.read(VersionPeriod)))
    )
