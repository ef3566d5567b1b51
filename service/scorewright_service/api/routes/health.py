"""Probes for a load balancer. They need no key, and run on the event loop."""

from fastapi import APIRouter, Request

from scorewright_service.errors import Unavailable
from scorewright_service.web.problems import documented
from scorewright_service.web.requests import service_of

router = APIRouter(prefix="/health", tags=["Health"])


@router.get("/live", summary="Is the worker running?")
async def live() -> dict[str, str]:
    return {"status": "live"}


@router.get("/ready", summary="Can the worker score?", responses=documented(503))
async def ready(request: Request) -> dict[str, str]:
    """The active versions are warm, and a decision can be committed now."""
    if not await service_of(request).is_ready():
        raise Unavailable("the database is unavailable")
    return {"status": "ready"}
