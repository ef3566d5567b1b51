"""Leaving a PostgreSQL server that hangs, for another of the URL's hosts.

Keepalives find a machine that has gone. One whose server hangs still answers them.
"""

import socket
from contextlib import suppress
from typing import Any

import psycopg
from sqlalchemy import Engine, event

Address = tuple[str, int]


class Failover:
    def __init__(self, engine: Engine, timeout: float) -> None:
        self._timeout = timeout
        # Our own handles on the connections' sockets, which any thread may shut down.
        self._sockets: dict[psycopg.Connection, tuple[Address, socket.socket]] = {}
        self._silent: set[Address] = set()
        self._latest: Address | None = None
        event.listen(engine, "do_connect", self._connect)
        event.listen(engine, "close", self._forget)
        event.listen(engine, "close_detached", self._forget)

    def await_answer(self, connection: psycopg.Connection) -> None:
        """For a statement that a working server answers at once."""
        address, handle = self._sockets[connection]
        try:
            handle.recv(1, socket.MSG_PEEK)
        except OSError as error:
            if isinstance(error, TimeoutError):
                self._silent.add(address)
            raise psycopg.OperationalError(f"the server does not answer: {error}") from None
        self._silent.discard(address)

    def _connect(self, _: object, __: object, arguments: Any, options: Any) -> psycopg.Connection:
        connection = psycopg.connect(*arguments, **options | self._latest_first(options))
        self._latest = connection.info.host, connection.info.port
        # Only now is it known that those who wait for a silent server have somewhere else to go.
        for address, handle in self._sockets.copy().values():
            if address in self._silent and address != self._latest:
                with suppress(OSError):
                    handle.shutdown(socket.SHUT_RDWR)
        handle = socket.socket(fileno=socket.dup(connection.fileno()))
        handle.settimeout(self._timeout)
        self._sockets[connection] = self._latest, handle
        return connection

    def _latest_first(self, options: dict[str, Any]) -> dict[str, str]:
        """Or every new connection would wait for a host that is down."""
        hosts = options.get("host", "").split(",")
        if len(hosts) < 2 or "hostaddr" in options:
            return {}
        ports = options.get("port", "," * (len(hosts) - 1)).split(",")
        host, port = self._latest or ("", 0)
        latest = {(host, str(port)), (host, "")}
        ordered = sorted(zip(hosts, ports, strict=True), key=lambda each: each not in latest)
        return dict(zip(("host", "port"), map(",".join, zip(*ordered, strict=True)), strict=True))

    def _forget(self, connection: psycopg.Connection, *_: object) -> None:
        if known := self._sockets.pop(connection, None):
            known[1].close()
