"""Using the console over plain HTTP, and a model whose every name is awkward."""

import re
from html import unescape

from scorewright.document import parse_document
from scorewright.document.tokens import spell
from scorewright_service.access import Role
from scorewright_service.usecases.keys import create_key

TRAP = """<script>alert(1)<&"'> 50% #?"""
EDITING_PAGES = (
    *("factors", "factors?new=1", "inputs", "inputs?new=1", "settings", "cutoffs"),
    *("grades?propose=1", "offers", "offers?new=table", "reasons"),
)
PAGES = (
    *EDITING_PAGES,
    *("try", "rules", "terms", "terms?output=1", "inference", "plot", "release", "versions/1"),
    *("history", "train", "decisions", "queue", "monitoring"),
)
NUMBER, CATEGORY, TERM, OUTPUT, RULE = (f"{kind} {TRAP}" for kind in "nctor")


def awkward(*, factors=False):
    number, category, term, output = map(spell, (NUMBER, CATEGORY, TERM, OUTPUT))
    terms = {TERM: {"falling": [0, 10]}, "items": {"gaussian": {"mean": 9, "sigma": 2}}}
    block = {"range": [0, 10], "terms": terms}
    kind = {"format": 1, "name": TRAP, "output": {"name": OUTPUT, **block}}
    if factors:
        kind = {"format": 2, "name": f"factors {TRAP}", "base_points": 550}
        kind["factors"] = {OUTPUT: {"label": TRAP, **block}, TRAP: block}
    return parse_document(
        {
            **kind,
            "inputs": {
                NUMBER: {"type": "number", "reason": TRAP, "special": {TRAP: -1}, "terms": terms},
                CATEGORY: {
                    "type": "category",
                    "label": TRAP,
                    "values": [TRAP, "keys"],
                    "terms": {TERM: {"values": {TRAP: 0.5}}},
                },
            },
            "rules": {
                RULE: f"IF {number} IS {term} OR {category} IS {term} THEN {output} IS {term}",
                "items": f"IF {number} IS items THEN {output} IS items",
                "limit": f"IF {number} > 99 THEN DECLINE BECAUSE {spell(TRAP)}",
            },
            "policy": {"approve_from": 560},
        }
    )


def field(response, name):
    """The value of the last field of that name."""
    return unescape(re.findall(rf'name="{name}" (?:value|content)="([^"]*)"', response.text)[-1])


def text_of(response):
    return " ".join(unescape(re.sub(r"<[^>]*>", "", response.text)).split())


def sign_in(client, key, **more):
    token = field(client.get("/"), "csrf-token")
    return client.post("/console/sign-in", data={"key": key, "csrf_token": token, **more})


class Visitor:
    """Someone who has signed in. Posts are made as the pages' scripts make them."""

    def __init__(self, server, role, name=None):
        self.client = server.client()
        self.key = create_key(server.service.database, name or role, Role(role))
        assert sign_in(self.client, self.key).status_code == 303
        # Any page has it, and the first would look into every model of a shared server.
        self.token = field(self.client.get("/console/nowhere"), "csrf-token")
        self.get = self.client.get

    def post(self, address, fields=None, **more):
        headers = {"X-CSRF-Token": self.token, "HX-Request": "true"}
        return self.client.post(address, data=fields, headers=headers, **more)
