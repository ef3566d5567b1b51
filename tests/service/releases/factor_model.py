"""`loan` as factors with an adjustment. It takes the same applications."""

from scorewright.document import parse_document
from scorewright_service.usecases.publishing import publish
from tests.scoring.test_factors import network
from tests.service.harness import eventually, loan


def loan_in_points(name="loan"):
    inputs = loan().to_data()["inputs"]
    inputs["income"]["reason_if_low"] = {"code": "R07", "text": "Income too low for this loan"}
    inputs["income"]["terms"] = {"low": {"falling": [60, 200]}, "high": {"rising": [60, 200]}}
    inputs["years"] = {"type": "number", "optional": True}
    triangles = {"poor": {"triangle": [-30, -15, 0]}, "good": {"triangle": [0, 15, 30]}}
    return parse_document(
        {
            "format": 2,
            "name": name,
            "inputs": inputs,
            "base_points": 550,
            "factors": {
                "affordability": {"terms": {"poor": {"singleton": -40}, "good": {"singleton": 30}}},
                "size": {"label": "Loan size", "range": [-30, 30], "terms": triangles},
            },
            "rules": {
                "low-income": "IF income IS low THEN affordability IS poor",
                "large-loan": "IF amount IS large THEN size IS poor",
                "high-income": "IF income IS high THEN affordability IS good",
                "small-loan": "IF NOT amount IS large THEN size IS good",
                "over-limit": "IF amount > 15000 THEN DECLINE",
            },
            "policy": {"approve_from": 550, "decline_below": 520},
            "network": network(limit=10),
        }
    )


def publish_factors(desk):
    publish(desk.database, loan_in_points(desk.name))
    eventually(lambda: "factors" in desk.score())
    return desk
