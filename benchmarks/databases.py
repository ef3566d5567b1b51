"""A database for one measurement: a SQLite file, or one on the PostgreSQL server that is given."""

import secrets
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psycopg
from sqlalchemy import make_url


@contextmanager
def empty_database(postgresql: str | None, scratch: Path) -> Iterator[str]:
    if not postgresql:
        with tempfile.TemporaryDirectory(dir=scratch) as folder:
            yield f"sqlite:///{folder}/scorewright.db"
        return
    name = f"scorewright_benchmark_{secrets.token_hex(4)}"
    with psycopg.connect(postgresql, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        try:
            yield make_url(postgresql).set(database=name).render_as_string(hide_password=False)
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


def database_version(postgresql: str | None) -> str:
    if not postgresql:
        return f"SQLite {sqlite3.sqlite_version}"
    with psycopg.connect(postgresql) as connection:
        return f"PostgreSQL {connection.info.parameter_status('server_version').split()[0]}"
