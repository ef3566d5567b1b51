"""Answering with a validation report."""

from fastapi.responses import HTMLResponse

_HEADERS = {
    "Content-Disposition": 'attachment; filename="validation-report.html"',
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:",
}


def report_response(html: str) -> HTMLResponse:
    return HTMLResponse(html, headers=_HEADERS)
