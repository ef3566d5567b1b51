"""Release 0.1.1 quoted applicants' cells in jobs, which no erasure reaches."""

from alembic import command
from sqlalchemy import create_engine

from scorewright_service.store import jobs
from scorewright_service.store.database import open_database
from scorewright_service.store.migrate import alembic_config
from scorewright_service.store.schema import now

COMMON = "the outcome `bad` holds `no` (400 of the rows), `yes` (91 of the rows)"
ADVICE = "; say which value means a default with `bad`"
WORDS = "`debt` holds words among its numbers, now special codes: `ask ann marker`"
THIRD = "`bad` holds a third value, neither good nor bad: `ann `marker`\ndied` (1 of the rows)"
JOB = {"model": "loan", "state": "failed", "started_by": "ann", "created_at": now()}
JOB |= {"stage": "Done", "progress": 0, "beats": 0, "request": {}}
STORED = {
    "plain": {"message": COMMON + ADVICE},
    "rare": {"message": f"{COMMON}, `ann marker` (2 of the rows){ADVICE}"},
    "notes": {"message": f"no column can be an input\nnote: {WORDS}\nnote: left out `id`"},
    "done": {"summary": {"rows": {"left_out": {THIRD: 1}}, "notes": [{"message": WORDS}]}},
}


def test_an_upgrade_takes_quoted_cells_out_of_stored_jobs(database_url):
    engine = create_engine(database_url.replace("postgresql:", "postgresql+psycopg:"))
    with engine.begin() as connection:
        command.upgrade(alembic_config(connection), "0001")
        for id, said in STORED.items():
            connection.execute(jobs.table.insert(), {"id": id, **JOB, **said})
    engine.dispose()
    with open_database(database_url) as database, database.reading() as connection:
        found = {id: jobs.find(connection, id) for id in STORED}
    assert "marker" not in str(found)
    assert found["plain"].message == COMMON + ADVICE
    assert found["rare"].message.endswith(ADVICE)
    assert found["notes"].message.endswith("special codes\nnote: left out `id`")
    assert list(found["done"].summary["rows"]["left_out"].values()) == [1]
