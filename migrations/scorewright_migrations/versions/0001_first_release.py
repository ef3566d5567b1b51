"""The tables of the first release."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

TIME = sa.DateTime(timezone=True)


def upgrade() -> None:
    _create_refusal()
    _create_keys()
    _create_models()
    _create_versions()
    _create_history()
    _create_decisions()
    _create_receipts()


def _on_postgresql() -> bool:
    return op.get_bind().dialect.name == "postgresql"


def _create_refusal() -> None:
    if _on_postgresql():
        op.execute(
            "CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS "
            "$$ BEGIN RAISE integrity_constraint_violation "
            "USING MESSAGE = TG_TABLE_NAME || ' cannot be changed'; END $$"
        )


def _refuse(table: str, name: str, event: str, when: str = "TRUE") -> None:
    """Have the database itself refuse a kind of change."""
    action = (
        "EXECUTE FUNCTION refuse_change()"
        if _on_postgresql()
        else f"BEGIN SELECT RAISE(ABORT, '{table} cannot be changed'); END"
    )
    op.execute(
        f"CREATE TRIGGER {table}_{name} BEFORE {event} ON {table} "
        f"FOR EACH ROW WHEN ({when}) {action}"
    )


def _create_keys() -> None:
    op.create_table(
        "api_keys",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("role", sa.Text, nullable=False),
        sa.Column("key_hash", sa.Text, nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.Column("revoked_at", TIME),
        sa.PrimaryKeyConstraint("id", name="pk_api_keys"),
        sa.UniqueConstraint("key_hash", name="uq_api_keys_key_hash"),
    )


def _create_models() -> None:
    op.create_table(
        "models",
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("active_version", sa.Integer),
        sa.Column("challenger_version", sa.Integer),
        sa.Column("suspended", sa.Boolean, nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_models"),
    )


def _create_versions() -> None:
    op.create_table(
        "versions",
        sa.Column("model", sa.Text, nullable=False),
        sa.Column("version", sa.Integer, nullable=False, autoincrement=False),
        sa.Column("content_hash", sa.Text, nullable=False),
        sa.Column("authors", sa.JSON, nullable=False),
        sa.Column("comment", sa.Text, nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.Column("approved_by", sa.Text),
        sa.Column("approved_at", TIME),
        sa.Column("document", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("model", "version", name="pk_versions"),
        sa.ForeignKeyConstraint(["model"], ["models.name"], name="fk_versions_model"),
    )
    content = "model, version, content_hash, authors, comment, created_at, document"
    _refuse("versions", "keep_content", f"UPDATE OF {content}")
    _refuse("versions", "keep_approval", "UPDATE", when="OLD.approved_by IS NOT NULL")
    _refuse("versions", "keep_rows", "DELETE")


def _create_history() -> None:
    op.create_table(
        "history",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("at", TIME, nullable=False),
        sa.Column("actor", sa.Text, nullable=False),
        sa.Column("action", sa.Text, nullable=False),
        sa.Column("model", sa.Text),
        sa.Column("details", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_history"),
    )
    op.create_index("ix_history_model_id", "history", ["model", "id"])
    _refuse("history", "keep_content", "UPDATE")
    _refuse("history", "keep_rows", "DELETE")


def _create_decisions() -> None:
    op.create_table(
        "decisions",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("decided_at", TIME, nullable=False),
        sa.Column("model", sa.Text, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("caller", sa.Text, nullable=False),
        sa.Column("suspended", sa.Boolean, nullable=False),
        sa.Column("decision", sa.Text, nullable=False),
        sa.Column("score", sa.Double),
        sa.Column("probability_of_default", sa.Double),
        sa.Column("match_index", sa.Double, nullable=False),
        sa.Column("idempotency_key_hash", sa.Text),
        sa.Column("erased_at", TIME),
        sa.Column("reference", sa.Text),
        sa.Column("protected", sa.Text),
        sa.Column("application", sa.Text),
        sa.Column("answer", sa.Text),
        sa.PrimaryKeyConstraint("id", name="pk_decisions"),
    )
    op.create_index("ix_decisions_model_decided_at", "decisions", ["model", "decided_at"])
    has_reference = sa.text("reference IS NOT NULL")
    op.create_index(
        "ix_decisions_reference",
        "decisions",
        ["reference"],
        sqlite_where=has_reference,
        postgresql_where=has_reference,
    )


def _create_receipts() -> None:
    op.create_table(
        "receipts",
        sa.Column("key_hash", sa.Text, nullable=False),
        sa.Column("slice", sa.Integer, nullable=False, autoincrement=False),
        sa.Column("body_hash", sa.Text),
        sa.Column("outcomes", sa.Text),
        sa.PrimaryKeyConstraint("key_hash", "slice", name="pk_receipts"),
        sqlite_with_rowid=False,
    )
