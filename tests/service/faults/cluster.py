"""A PostgreSQL server of the tests' own, to stop, freeze and crash."""

import os
import secrets
import shutil
import socket
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import psycopg

from tests.service.harness import eventually

PGBOUNCER = shutil.which("pgbouncer") or shutil.which("/usr/sbin/pgbouncer")


def find_programs():
    """The folder of the server's programs, which Debian keeps off the PATH."""
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=""
    )
    return Path(found).resolve().parent if found else None


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


class Cluster:
    def __init__(self, programs, folder, primary=None):
        self.programs, self.folder = programs, folder
        self._user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        self._data = folder / "data"
        self._port = free_port()
        self.address = f"127.0.0.1:{self._port}"
        self.own(folder)
        if primary:
            source = f"--dbname={primary.url('postgres')}"
            self._run("pg_basebackup", source, "-R", "--checkpoint=fast", "--no-sync")
        else:
            login = "--username=postgres", "--auth=trust"
            self._run("initdb", *login, "--encoding=UTF8", "--no-sync")
        self.start()

    def own(self, folder):
        if self._user:
            shutil.chown(folder, self._user)

    def url(self, database):
        return f"postgresql://postgres@{self.address}/{database}"

    def execute(self, statement):
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(statement)

    def new_database(self, options=""):
        name = f"test_{secrets.token_hex(6)}"
        self.execute(f"CREATE DATABASE {name} {options}")
        return self.url(name)

    def set_defaults(self, url, **settings):
        for name, value in settings.items():
            self.execute(f"ALTER DATABASE {url.rpartition('/')[2]} SET {name} = '{value}'")

    def start(self):
        options = f"-p {self._port} -h 127.0.0.1 -k {self.folder}"
        self._run("pg_ctl", "start", "--wait", "--log", self.folder / "log", "-o", options)

    def crash(self):
        """Stop with no checkpoint, so that the next start must recover from the log."""
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def promote(self):
        self._run("pg_ctl", "promote", "--wait")

    def demote(self):
        """Shut down, which first sends all to the standbys, and come back as a standby."""
        self._run("pg_ctl", "stop", "--wait", "--mode=fast")
        (self._data / "standby.signal").touch()
        self.start()

    @contextmanager
    def pooled(self, url):
        """The database's URL behind PgBouncer, which gives each transaction the next session."""
        port, settings = free_port(), self.folder / "pgbouncer.ini"
        settings.write_text(
            f"[databases]\n* = host=127.0.0.1 port={self._port} user=postgres\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = any\npool_mode = transaction\nserver_round_robin = 1\n"
        )

        def listens():
            with socket.socket() as client:
                return client.connect_ex(("127.0.0.1", port)) == 0

        with subprocess.Popen([PGBOUNCER, "--quiet", settings], user=self._user) as process:
            try:
                eventually(listens)
                yield url.replace(self.address, f"127.0.0.1:{port}")
            finally:
                process.terminate()

    @contextmanager
    def down(self):
        self.crash()
        try:
            yield
        finally:
            self.start()

    @contextmanager
    def frozen(self):
        """Connections stay open, and nothing answers on them."""
        server = psutil.Process(int((self._data / "postmaster.pid").read_text().split()[0]))
        server.suspend()
        processes = server.children()
        try:
            for process in processes:
                with suppress(psutil.NoSuchProcess):
                    process.suspend()
            yield
        finally:
            for process in (*processes, server):
                with suppress(psutil.NoSuchProcess):
                    process.resume()

    def _run(self, program, *arguments):
        command = [self.programs / program, "--pgdata", self._data, *arguments]
        # None of the PG* variables, which may lead to another server.
        settings = {"PATH": os.environ["PATH"]}
        subprocess.run(command, user=self._user, cwd=self.folder, env=settings, check=True)
