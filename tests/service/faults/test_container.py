"""The image that container/build-without-registry.sh made, run with nothing writable but /data."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from scorewright.formats.model_file import read_document
from scorewright_service.demo import example
from tests.service.harness import eventually, http_client
from tests.service.releases.desk import ok

pytestmark = pytest.mark.slow

MODEL = f"/v1/models/{read_document(example.RULES).name}"
COMPOSE = Path(__file__).parents[3] / "compose.yaml"

# What a container engine does for `--read-only --volume`, in a mount namespace of its own.
ENTER = """
root=$1 data=$2 memory=$3 user=$4; shift 4
mount --bind -o ro $root $root
mount --bind $data $root/data
mount -t proc proc $root/proc
mount --rbind /dev $root/dev
mount --bind $memory $root/dev/shm
exec chroot --userspec $user:0 $root env --ignore-environment --chdir /data "$@"
"""


def run(*command):
    return subprocess.run(command, capture_output=True, text=True)


def buildah(*arguments):
    command = ["buildah", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()


@pytest.fixture
def image():
    """Its files, and its settings."""
    if os.geteuid() or not shutil.which("buildah") or "/scorewright " not in buildah("images"):
        pytest.skip("this needs root, and the image")
    container = buildah("from", "--pull-never", "scorewright")
    yield buildah("mount", container), json.loads(buildah("inspect", container))["Docker"]["config"]
    buildah("rm", container)


def serving_command(config, database_url):
    """The image's own on SQLite, and the compose file's on PostgreSQL."""
    if database_url.startswith("sqlite"):
        return config["Cmd"]
    words = yaml.safe_load(COMPOSE.read_text())["services"]["scorewright"]["command"]
    return subprocess.check_output(["sh", "-c", f"echo {' '.join(words)}"], text=True).split()


def test_it_scores_trains_and_reports_without_compiling(image, database_url, tmp_path):
    root, config = image
    data = tmp_path / "data"
    subprocess.run(["cp", "-a", f"{root}/data", data], check=True)
    memory = tmp_path / "shm"
    memory.mkdir()
    memory.chmod(0o1777)
    inside = ["unshare", "--mount", "sh", "-ec", ENTER, "sh", root, data, memory, config["User"]]
    inside += [*config["Env"], "HOME=/data"]
    if database_url.startswith("postgresql"):
        inside += [f"SCOREWRIGHT_DATABASE_URL={database_url}"]
    # In a copy that it can write, Python leaves the bytecode of any module that the image lacks.
    bytecode = dict(each.split("=", 1) for each in config["Env"])["PYTHONPYCACHEPREFIX"]
    assert run(*inside, "cp", "-r", bytecode, "bytecode").returncode == 0
    inside += ["PYTHONPYCACHEPREFIX=/data/bytecode"]
    scorewright = [*inside, *config["Entrypoint"]]

    assert run(*inside, "id", "-u").stdout == "10001\n"
    assert "Read-only" in run(*inside, "touch", "/tmp/x").stderr
    shutil.copy(example.RULES, data)
    assert run(*scorewright, "publish", example.RULES.name).stderr == ""
    key = run(*scorewright, "keys", "create", "ann", "--role", "admin").stdout.strip()

    serve = [
        *scorewright,
        *serving_command(config, database_url),
        "--host",
        "127.0.0.1",
        "--port",
        "0",
    ]
    with subprocess.Popen(serve, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = server.stderr.readline().split()[2]
            port = url.rpartition(":")[2]
            probe = [word.replace("8000", port) for word in config["Healthcheck"]["Test"][1:]]
            assert run(*inside, *probe).returncode == 0
            with http_client(url, key) as client:
                use_every_part(client)
        finally:
            server.terminate()
        assert {json.loads(line)["level"] for line in server.stderr} == {"info"}
    assert server.returncode == 0
    assert run(*inside, *probe).returncode == 1
    # Whatever it compiled would have been saved in one of these.
    assert [*data.rglob("*.nbc"), *memory.rglob("*.nbc")] == []
    assert run("diff", "-rq", data / "bytecode", root + bytecode).stdout == ""


def use_every_part(client):
    book = example.DATA.read_bytes()
    result = ok(client.post(f"{MODEL}/score", json={"application": example.APPLICATION}))
    assert result["reasons"]
    assert ok(client.get(f"/v1/decisions/{result['decision_id']}/explanation"))["factors"]
    dataset = ok(client.post("/v1/datasets", content=book), 201)["id"]
    request = {"kind": "train", "dataset": dataset, "target": example.OUTCOME}
    job = f"/v1/jobs/{ok(client.post(f'{MODEL}/jobs', json=request), 201)['id']}"
    eventually(lambda: ok(client.get(job))["finished_at"], seconds=300)
    assert ok(client.get(job))["state"] == "succeeded"
    report = client.post(f"{MODEL}/report", params={"target": example.OUTCOME}, content=book)
    assert (report.status_code, "<svg" in report.text) == (200, True), report.text[:300]
    assert "Sign in" in client.get("/").text
    assert client.get("/docs").status_code == client.get("/metrics").status_code == 200
