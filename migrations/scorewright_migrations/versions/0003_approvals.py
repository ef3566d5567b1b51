"""A version can be approved more than once, and no statement replaces or truncates the record."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

# For each table, how a new row can collide with an old one. REPLACE then deletes the old one, and
# SQLite fires no trigger for that unless the client has turned `recursive_triggers` on.
COLLISIONS = {
    "versions": "rowid = NEW.rowid OR (model = NEW.model AND version = NEW.version)",
    "history": "id = NEW.id",
    "approvals": "id = NEW.id",
}


def upgrade() -> None:
    _create_approvals()
    _move_assessments()
    op.execute("ALTER TABLE drafts DROP COLUMN based_on")  # the history says it
    _refuse("approvals", "keep_content", "UPDATE")
    _refuse("approvals", "keep_rows", "DELETE")
    if _on_postgresql():
        for table in COLLISIONS:
            _refuse(table, "refuse_truncate", "TRUNCATE", each="STATEMENT")
    else:
        for table, collision in COLLISIONS.items():
            taken = f"EXISTS (SELECT 1 FROM {table} WHERE rowid > 0 AND ({collision}))"
            _refuse(table, "refuse_replace", "INSERT", when=taken)
        _refuse("versions", "keep_rowid", "UPDATE", when="NEW.rowid != OLD.rowid")


def _on_postgresql() -> bool:
    return op.get_bind().dialect.name == "postgresql"


def _refuse(table: str, name: str, event: str, when: str = "TRUE", each: str = "ROW") -> None:
    action = (
        "EXECUTE FUNCTION refuse_change()"
        if _on_postgresql()
        else f"BEGIN SELECT RAISE(ABORT, '{table} cannot be changed'); END"
    )
    op.execute(
        f"CREATE TRIGGER {table}_{name} BEFORE {event} ON {table} "
        f"FOR EACH {each} WHEN ({when}) {action}"
    )


def _create_approvals() -> None:
    op.create_table(
        "approvals",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("model", sa.Text, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("approved_by", sa.Text, nullable=False),
        sa.Column("approved_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("compared_with", sa.Integer),
        sa.Column("assessment", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_approvals"),
    )
    op.create_index("ix_approvals_model_version", "approvals", ["model", "version"])


def _move_assessments() -> None:
    connection = op.get_bind()
    move = sa.text(
        "INSERT INTO approvals "
        "(model, version, approved_by, approved_at, compared_with, assessment) "
        "SELECT model, version, approved_by, approved_at, CAST(:compared_with AS INTEGER), "
        ":assessment FROM versions WHERE model = :model AND version = :version"
    )
    for row in connection.execute(sa.text("SELECT * FROM assessments")).mappings().all():
        compared_with = json.loads(row["assessment"])["compared_with"]
        connection.execute(move, {**row, "compared_with": compared_with})
    op.drop_table("assessments")
