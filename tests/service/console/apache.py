"""A real Apache on loopback, as a proxy."""

import shutil
import socket
import subprocess
from contextlib import contextmanager

import pytest

from tests.service.harness import eventually

APACHE = shutil.which("apache2", path="/usr/sbin")


@contextmanager
def apache_proxy(folder, modules, directives):
    """Yields its port."""
    if not APACHE:
        pytest.skip("needs Debian's apache2-bin")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    loads = (
        f"LoadModule {name}_module /usr/lib/apache2/modules/mod_{name}.so"
        for name in ("mpm_event", "authz_core", "proxy", "proxy_http", *modules)
    )
    (folder / "httpd.conf").write_text(
        "\n".join(loads)
        + f"""
        ServerName localhost
        Listen 127.0.0.1:{port}
        User nobody
        Group nogroup
        PidFile pid
        ErrorLog errors
        {directives}
        """
    )
    command = [APACHE, "-d", folder, "-f", "httpd.conf", "-D", "FOREGROUND"]
    # Apache signals its whole process group when it stops.
    with subprocess.Popen(command, start_new_session=True) as process:
        try:
            eventually((folder / "pid").exists, seconds=60)
            yield port
        finally:
            process.terminate()
