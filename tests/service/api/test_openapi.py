import re

import jsonschema
import pytest

from tests.service.harness import APPLICATION, BATCH, SCORE, item


def test_the_docs_page_needs_no_other_host(shared_server):
    client = shared_server.client()
    page = client.get("/docs").text
    assets = re.findall(r'(?:src|href)="([^"]+)"', page)
    assert len(assets) == 3
    assert "://" not in page
    assert {client.get(asset).status_code for asset in assets} == {200}


def test_health_needs_no_key(shared_server):
    client = shared_server.client()
    assert client.get("/health/live").status_code == client.get("/health/ready").status_code == 200


def test_answers_match_their_documented_schemas(scorer):
    document = scorer.get("/openapi.json").json()

    def check(path, response):
        answers = document["paths"][path][response.request.method.lower()]["responses"]
        content = answers[str(response.status_code)]["content"][response.headers["content-type"]]
        jsonschema.validate(response.json(), content["schema"] | document)
        return response.json()

    scored = check("/v1/models/{name}/score", scorer.post(SCORE, json=item(income=70, home="x")))
    check("/v1/models/{name}/score", scorer.post(SCORE, json={}))
    batch = {"items": [item(), item(income=1), item(amount=20000), {}]}
    check("/v1/models/{name}/score/batch", scorer.post(BATCH, json=batch))
    check("/v1/decisions/{id}", scorer.get(f"/v1/decisions/{scored['decision_id']}"))
    check("/v1/decisions/{id}", scorer.get("/v1/decisions/none"))
    check("/v1/models", scorer.get("/v1/models"))


def test_a_model_serves_the_schema_of_its_application(scorer):
    schema = scorer.get("/v1/models/loan/schema").json()
    jsonschema.validate(APPLICATION, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(APPLICATION | {"income": -1}, schema)
