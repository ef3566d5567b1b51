"""Running the application under uvicorn."""

import gc
import os
import signal
import socket
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

import uvicorn
from fastapi import FastAPI
from uvicorn.supervisors import Multiprocess

from scorewright.errors import ScorewrightError
from scorewright_service.api.app import create_app
from scorewright_service.api.connections import Connection
from scorewright_service.logs import JsonLog, log_to
from scorewright_service.runtime import metrics
from scorewright_service.runtime.service import Service
from scorewright_service.settings import Settings
from scorewright_service.store.database import open_database

# Enough for the largest batch, and inside the 30 s after which Kubernetes kills a pod.
_SHUTDOWN_SECONDS = 25

# Longer than the 60 s of common proxies, so that they never reuse a connection as we close it.
_KEEP_ALIVE_SECONDS = 75

# Two seconds of the slowest reader. What is in flight does not count, so a fast one loses nothing.
_UNSENT_BYTES = 128 * 2**10

# A request crosses threads several times. At Python's 5 ms, a busy batch would delay each crossing.
_SWITCH_SECONDS = 0.0005

# A batch's objects live until it is answered; at Python's 700 the collector rescans them often.
_COLLECT_AFTER_OBJECTS = 50_000


def serve(
    settings: Settings,
    *,
    host: str = "127.0.0.1",
    port: int = 8000,
    workers: int = 1,
    log_requests: bool = False,
    on_listening: Callable[[str], None],
) -> None:
    """Migrate, then serve until SIGTERM or Ctrl-C, finishing the requests that are in flight.

    `on_listening` gets the service's URL. Requests sent from then on wait until models are warm.
    """
    with open_database(settings.database_url) as database:
        if workers > 1 and database.is_sqlite:
            raise ScorewrightError(
                "SQLite takes one writer, so it is served by one worker; "
                "for more, set SCOREWRIGHT_DATABASE_URL to a PostgreSQL database"
            )
    config = uvicorn_config(partial(_start_worker, settings, log_requests), workers)
    with listen(host, port) as listener:
        # uvicorn raises the signal again once it has stopped; an orderly stop is a success.
        for stop in (signal.SIGTERM, signal.SIGINT):
            signal.signal(stop, lambda *_: sys.exit(0))
        on_listening(url_of(listener))
        if workers > 1:
            log_to(JsonLog())
            with metrics.shared_by_workers():
                Multiprocess(config, sockets=[listener]).run()
        else:
            uvicorn.Server(config).run(sockets=[listener])


def uvicorn_config(factory: Callable[[], FastAPI], workers: int = 1) -> uvicorn.Config:
    return uvicorn.Config(
        factory,
        factory=True,
        workers=workers,
        lifespan="on",
        http=Connection,
        ws="none",
        log_config=None,
        access_log=False,  # URLs can hold references; the middleware logs routes
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
        timeout_worker_healthcheck=_SHUTDOWN_SECONDS,  # imports on a busy machine are no hang
    )


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=socket.SOMAXCONN)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise ScorewrightError(f"cannot listen on {host}, port {port}: {cause}") from None
    # Connections inherit this. Without it, asyncio's own loop delays some answers by 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if sys.platform != "win32":
        # Or the system buffers megabytes for each, and a slow reader looks like a stalled one.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, _UNSENT_BYTES)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _start_worker(settings: Settings, log_requests: bool) -> FastAPI:
    log = JsonLog()
    log_to(log)
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.set_threshold(_COLLECT_AFTER_OBJECTS)
    app = create_app(Service(settings), log if log_requests else None)
    running = app.router.lifespan_context

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[Any]:
        async with running(app) as state:
            app.openapi()  # builds every route, for which the first requests would else wait
            gc.collect()
            gc.freeze()  # a full collection would stop the worker to scan all that is loaded
            yield state
        log.flush()  # a worker ends by its signal, which runs no exit handlers

    app.router.lifespan_context = lifespan
    return app
