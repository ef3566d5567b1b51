"""Connections to PostgreSQL, which assume nothing of the server's settings.

Behind a pooler, each transaction may meet another session. So nothing is kept in the session: no
setting, prepared statement or lock outlasts its transaction.
"""

import math
import re
import time
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.pq import ExecStatus
from sqlalchemy import URL, Engine, create_engine, event, make_url
from sqlalchemy.exc import InvalidatePoolError
from sqlalchemy.pool import ConnectionPoolEntry

from scorewright_service.store.failover import Failover

# One round trip, which also shows that the connection is alive.
_BEGIN = """
BEGIN ISOLATION LEVEL READ COMMITTED;  -- after waiting for a lock, see what its holder wrote
SET LOCAL statement_timeout = 0;  -- callers have deadlines; an upgrade or erasure must finish
SELECT current_setting('transaction_read_only'),
  set_config('idle_in_transaction_session_timeout', '10min', true),
  set_config('lock_timeout', '{milliseconds}', true),
  set_config('DateStyle', 'ISO', true),
  set_config('TimeZone', 'UTC', true),
  set_config('extra_float_digits', '3', true),
  set_config('standard_conforming_strings', 'on', true),  -- or COPY would garble bytes
  -- Stronger settings, which wait for a standby, are the operator's to keep.
  CASE WHEN current_setting('synchronous_commit') = 'off'
    THEN set_config('synchronous_commit', 'on', true) END,
  -- New in PostgreSQL 17.
  CASE WHEN current_setting('transaction_timeout', true) <> '0'
    THEN set_config('transaction_timeout', '0', true) END
"""

# In place of the transaction that a connection comes with, and for as long as it takes.
SNAPSHOT = "ROLLBACK;" + (
    _BEGIN.replace("READ COMMITTED", "REPEATABLE READ READ ONLY")
    .replace("'10min'", "'0'")
    .format(milliseconds=0)
)

# How often to look for a server that takes writes, while connected to one that does not.
_RECONNECT_SECONDS = 1.0

# As for libpq's `connect_timeout`: a shorter silence is no sign of a server that hangs.
_LEAST_PATIENCE_SECONDS = 2.0

_SEVERAL_HOSTS = re.compile(r"(postgres[\w+]*://(?:[^/]*@)?)([^/?@]*,[^/?@]*)((?:[/?].*)?)")


def parse_url(url: str) -> URL:
    """As `make_url`, and it also reads libpq's `HOST:PORT,HOST:PORT`."""
    match = _SEVERAL_HOSTS.fullmatch(url)
    if not match:
        return make_url(url)
    start, hosts, rest = match.groups()
    try:
        listed = conninfo_to_dict(f"postgresql://{hosts}")
    except psycopg.ProgrammingError:
        raise ValueError("not a list of hosts") from None
    return make_url(start + rest).update_query_dict({k: str(v) for k, v in listed.items()})


def create(url: URL, timeout: float, **options: Any) -> Engine:
    hosts = ",".join(url.normalized_query.get("host", ())).split(",")
    if len(hosts) > 1:
        # libpq would settle for the first that answers, even a standby.
        url = url.set(query={"target_session_attrs": "read-write", **url.query})
        if isinstance(port := url.query.get("port"), str) and port.isdigit():
            url = url.update_query_dict({"port": ",".join([port] * len(hosts))})
    milliseconds = math.ceil(timeout * 1000)
    engine = create_engine(
        url.set(drivername="postgresql+psycopg"),
        connect_args={
            "connect_timeout": math.ceil(timeout),
            "tcp_user_timeout": milliseconds,
            # Or a query whose server vanished in a failover would wait the system's two hours.
            "keepalives_idle": math.ceil(timeout),
            "keepalives_interval": 1,
            "client_encoding": "utf8",
            "prepare_threshold": None,
        },
        **options,
    )
    failover = Failover(engine, max(timeout, _LEAST_PATIENCE_SECONDS))
    statements = re.sub(r"\s*--.*", "", _BEGIN).format(milliseconds=milliseconds).encode()

    @event.listens_for(engine, "checkout")
    def begin(connection: psycopg.Connection, entry: ConnectionPoolEntry, _: object) -> None:
        """The pool answers `InvalidatePoolError` with a new connection, so no request fails."""
        is_new = "since" not in entry.info
        since = entry.info.setdefault("since", time.monotonic())
        try:
            writable = _begin(connection, statements, failover)
        except psycopg.OperationalError as error:
            if is_new:
                raise
            raise InvalidatePoolError(str(error)) from None
        if not writable and not is_new and time.monotonic() - since > _RECONNECT_SECONDS:
            raise InvalidatePoolError("the server is read-only")

    return engine


def _begin(connection: psycopg.Connection, statements: bytes, failover: Failover) -> bool:
    """Whether the transaction can write. The driver's `execute` would first send its own BEGIN."""
    connection.pgconn.send_query(statements)
    failover.await_answer(connection)
    *_, result = iter(connection.pgconn.get_result, None)
    if result.status != ExecStatus.TUPLES_OK:
        raise psycopg.OperationalError(result.get_error_message())
    return result.get_value(0, 0) == b"off"
