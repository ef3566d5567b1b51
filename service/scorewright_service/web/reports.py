"""Answering with a validation report."""

from urllib.parse import quote

from fastapi.responses import HTMLResponse

from scorewright_service.usecases.monitoring import Report

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


def report_response(report: Report) -> HTMLResponse:
    name = quote(f"validation-report-{report.model}-v{report.version}.html", safe="")
    disposition = f'attachment; filename="{name}"'
    return HTMLResponse(
        report.html,
        headers={"Content-Disposition": disposition, "Content-Security-Policy": _POLICY},
    )
