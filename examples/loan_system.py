"""A stand-in for a lender's loan system, as docs/tutorial.md uses it.

    python loan_system.py URL KEY TABLE

It sends each row of TABLE, a part of the demo's data, to the model `loan`. It then writes the
outcomes of the approved loans to outcomes.csv, as a real system would many months later.
"""

import json
import sys
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from urllib.request import Request, urlopen

import polars as pl

PROTECTED = ("age", "marital")


def as_item(row, reference):
    application = {name: row[name] for name in row if name not in (*PROTECTED, "status")}
    protected = {name: row[name] for name in PROTECTED if row[name] is not None}
    return {"application": application, "protected": protected, "reference": reference}


def main(url, key, table):
    rows = pl.read_csv(table).to_dicts()
    items = [as_item(row, f"{Path(table).stem}-{number}") for number, row in enumerate(rows, 1)]
    headers = {"Authorization": f"Bearer {key}", "Idempotency-Key": table}
    body = json.dumps({"items": items}).encode()
    with urlopen(Request(f"{url}/v1/models/loan/score/batch", body, headers)) as response:
        results = json.load(response)["results"]
    print(dict(Counter(result.get("decision", "error") for result in results)))

    today = datetime.now(UTC).date()
    outcomes = [
        (result["decision_id"], row["status"] == "bad", today)
        for row, result in zip(rows, results, strict=True)
        if result.get("decision") == "approve"
    ]
    columns = ["decision_id", "defaulted", "observed_on"]
    pl.DataFrame(outcomes, columns, orient="row").write_csv("outcomes.csv")


if __name__ == "__main__":
    main(*sys.argv[1:])
