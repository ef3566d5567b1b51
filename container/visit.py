"""Use what no command reaches: the server's routes, and the other kinds of model."""

import json
import subprocess
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages
from urllib.request import ProxyHandler, Request, build_opener

import yaml

import scorewright
from scorewright_service.demo.example import APPLICATION

for package in ("scorewright", "scorewright_service"):
    for module in walk_packages(import_module(package).__path__, f"{package}."):
        import_module(module.name)
# What PostgreSQL, several workers and the routes that do not score load.
for name in (
    "psycopg",
    "sqlalchemy.dialects.postgresql",
    "multiprocessing.popen_spawn_posix",
    "multiprocessing.resource_tracker",
    "encodings.utf_8_sig",
):
    import_module(name)

document = yaml.safe_load(Path("written.yaml").read_text())
for inference in (
    {"implication": "product"},
    {"defuzzifier": "bisector"},
    {"defuzzifier": "mean_of_maximum"},
):
    scorewright.load(document | {"inference": inference}).score(APPLICATION)

# A model with one output shares out its whole score by Shapley values, in code of its own.
factor = document["factors"]["stability"]
one_output = {
    **{key: document[key] for key in ("format", "name", "inputs")},
    "output": {"name": "stability", "range": factor["range"], "terms": factor["terms"]},
    "rules": {id: rule for id, rule in document["rules"].items() if "THEN stability" in rule},
    "network": {key: part for key, part in document["network"].items() if key != "limit"},
}
scorewright.load(one_output).score(APPLICATION)

subprocess.run(["scorewright", "publish", "written.yaml"], check=True)
key = subprocess.check_output(["scorewright", "keys", "create", "build", "--role", "admin"])
headers = {"Authorization": f"Bearer {key.decode().strip()}"}
direct = build_opener(ProxyHandler({}))  # a build may have a proxy set


def fetch(url: str, body: bytes | None = None) -> bytes:
    with direct.open(Request(url, body, headers)) as response:
        return response.read()


serve = ["scorewright", "serve", "--port", "0", "--no-log-requests"]
with subprocess.Popen(serve, stderr=subprocess.PIPE, text=True) as server:
    try:
        url = server.stderr.readline().split()[2]
        item = json.dumps({"application": APPLICATION}).encode()
        result = json.loads(fetch(f"{url}/v1/models/{document['name']}/score", item))
        for part in ("explanation", "remedies"):
            fetch(f"{url}/v1/decisions/{result['decision_id']}/{part}")
        for page in ("/", "/docs", "/metrics", "/v1/decisions/export"):
            fetch(url + page)
    finally:
        server.terminate()
