"""The tables of the first release."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

TIME = sa.DateTime(timezone=True)

PERSONAL_TEXT = {
    "decisions": ("reference", "protected", "application", "answer"),
    "receipts": ("body_hash", "outcomes"),
    "reviews": ("reason",),
    "tallies": ("counts",),
    "holds": ("reference", "reason"),
}


def upgrade() -> None:
    _create_refusal()
    _create_keys()
    _create_sessions()
    _create_models()
    _create_versions()
    _create_history()
    _create_drafts()
    _create_assessments()
    _create_datasets()
    _create_jobs()
    _create_decisions()
    _create_receipts()
    _create_shadow_results()
    _create_reviews()
    _create_outcomes()
    _create_tallies()
    _create_holds()
    _keep_personal_text_out_of_statistics()


def _on_postgresql() -> bool:
    return op.get_bind().dialect.name == "postgresql"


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


def _create_partial_index(name: str, table: str, columns: list[str], where: str) -> None:
    condition = sa.text(where)
    op.create_index(name, table, columns, sqlite_where=condition, postgresql_where=condition)


def _create_refusal() -> None:
    if _on_postgresql():
        op.execute(
            "CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS "
            "$$ BEGIN RAISE integrity_constraint_violation "
            "USING MESSAGE = TG_TABLE_NAME || ' cannot be changed'; END $$"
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


def _create_sessions() -> None:
    op.create_table(
        "sessions",
        sa.Column("token_hash", sa.Text, nullable=False),
        sa.Column("key_id", sa.Text, nullable=False),
        sa.Column("expires_at", TIME, nullable=False),
        sa.PrimaryKeyConstraint("token_hash", name="pk_sessions"),
        sa.ForeignKeyConstraint(["key_id"], ["api_keys.id"], name="fk_sessions_key_id"),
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


def _create_drafts() -> None:
    op.create_table(
        "drafts",
        sa.Column("model", sa.Text, nullable=False),
        sa.Column("etag", sa.Text, nullable=False),
        sa.Column("content_hash", sa.Text, nullable=False),
        sa.Column("based_on", sa.Integer),
        sa.Column("authors", sa.JSON, nullable=False),
        sa.Column("changed_at", TIME, nullable=False),
        sa.Column("document", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("model", name="pk_drafts"),
        sa.ForeignKeyConstraint(["model"], ["models.name"], name="fk_drafts_model"),
    )


def _create_assessments() -> None:
    op.create_table(
        "assessments",
        sa.Column("model", sa.Text, nullable=False),
        sa.Column("version", sa.Integer, nullable=False, autoincrement=False),
        sa.Column("assessment", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("model", "version", name="pk_assessments"),
    )


def _create_datasets() -> None:
    op.create_table(
        "datasets",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("created_by", sa.Text, nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.Column("contents", sa.JSON(none_as_null=True)),
        sa.PrimaryKeyConstraint("id", name="pk_datasets"),
    )
    op.create_table(
        "dataset_pieces",
        sa.Column("dataset", sa.Text, nullable=False),
        sa.Column("number", sa.Integer, nullable=False, autoincrement=False),
        sa.Column("data", sa.LargeBinary),
        sa.PrimaryKeyConstraint("dataset", "number", name="pk_dataset_pieces"),
        sa.ForeignKeyConstraint(["dataset"], ["datasets.id"], name="fk_dataset_pieces_dataset"),
    )


def _create_jobs() -> None:
    op.create_table(
        "jobs",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("model", sa.Text, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("started_by", sa.Text, nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.Column("finished_at", TIME),
        sa.Column("stage", sa.Text, nullable=False),
        sa.Column("progress", sa.Double, nullable=False),
        sa.Column("beats", sa.Integer, nullable=False),
        sa.Column("message", sa.Text),
        sa.Column("request", sa.JSON, nullable=False),
        sa.Column("summary", sa.JSON(none_as_null=True)),
        sa.PrimaryKeyConstraint("id", name="pk_jobs"),
    )
    op.create_index("ix_jobs_model_id", "jobs", ["model", "id"])
    op.create_index("ix_jobs_state", "jobs", ["state"])
    op.create_table(
        "job_documents",
        sa.Column("job", sa.Text, nullable=False),
        sa.Column("role", sa.Text, nullable=False),
        sa.Column("document", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("job", "role", name="pk_job_documents"),
        sa.ForeignKeyConstraint(["job"], ["jobs.id"], name="fk_job_documents_job"),
    )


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
        sa.Column("reference_bucket", sa.Integer),
        sa.Column("reviewed", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_decisions"),
    )
    lane = ["model", "version", "decision", "id", "erased_at"]
    op.create_index("ix_decisions_lane", "decisions", lane)
    awaits_review = "decision = 'refer' AND NOT reviewed AND erased_at IS NULL"
    _create_partial_index("ix_decisions_queue", "decisions", ["model", "id"], awaits_review)
    _create_partial_index(
        "ix_decisions_reference_bucket",
        "decisions",
        ["reference_bucket"],
        "reference_bucket IS NOT NULL",
    )


def _create_receipts() -> None:
    op.create_table(
        "receipts",
        sa.Column("key_hash", sa.Text, nullable=False),
        sa.Column("slice", sa.Integer, nullable=False, autoincrement=False),
        sa.Column("body_hash", sa.Text),
        sa.Column("outcomes", sa.Text),
        sa.PrimaryKeyConstraint("key_hash", "slice", name="pk_receipts"),
    )


def _create_shadow_results() -> None:
    op.create_table(
        "shadow_results",
        sa.Column("decision_id", sa.Text, nullable=False),
        sa.Column("model", sa.Text, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("decision", sa.Text),
        sa.Column("score", sa.Double),
        sa.PrimaryKeyConstraint("decision_id", name="pk_shadow_results"),
        sqlite_with_rowid=False,
    )
    op.create_index(
        "ix_shadow_results_model_version_decision_id",
        "shadow_results",
        ["model", "version", "decision_id"],
    )


def _create_reviews() -> None:
    op.create_table(
        "reviews",
        sa.Column("decision_id", sa.Text, nullable=False),
        sa.Column("model", sa.Text, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("original", sa.Text, nullable=False),
        sa.Column("decision", sa.Text, nullable=False),
        sa.Column("reviewer", sa.Text, nullable=False),
        sa.Column("reviewed_at", TIME, nullable=False),
        sa.Column("erased", sa.Boolean, nullable=False),
        sa.Column("reason", sa.Text),
        sa.PrimaryKeyConstraint("decision_id", name="pk_reviews"),
    )
    counted = ["model", "version", "decision_id", "original", "decision", "erased"]
    op.create_index("ix_reviews_counted", "reviews", counted)


def _create_outcomes() -> None:
    op.create_table(
        "outcomes",
        sa.Column("decision_id", sa.Text, nullable=False),
        sa.Column("model", sa.Text, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("score", sa.Double),
        sa.Column("defaulted", sa.Boolean, nullable=False),
        sa.Column("observed_on", sa.Date, nullable=False),
        sa.Column("recorded_by", sa.Text, nullable=False),
        sa.Column("recorded_at", TIME, nullable=False),
        sa.PrimaryKeyConstraint("decision_id", name="pk_outcomes"),
    )
    counted = ["model", "version", "decision_id", "score", "defaulted"]
    op.create_index("ix_outcomes_counted", "outcomes", counted)
    op.create_table(
        "corrected_outcomes",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("decision_id", sa.Text, nullable=False),
        sa.Column("defaulted", sa.Boolean, nullable=False),
        sa.Column("observed_on", sa.Date, nullable=False),
        sa.Column("recorded_by", sa.Text, nullable=False),
        sa.Column("recorded_at", TIME, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_corrected_outcomes"),
    )
    op.create_index("ix_corrected_outcomes_decision_id", "corrected_outcomes", ["decision_id"])


def _create_tallies() -> None:
    op.create_table(
        "tallies",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("counts", sa.Text),
        sa.PrimaryKeyConstraint("id", name="pk_tallies"),
    )
    op.create_table(
        "spans",
        sa.Column("model", sa.Text, nullable=False),
        sa.Column("version", sa.Integer, nullable=False, autoincrement=False),
        sa.Column("decision", sa.Text, nullable=False),
        sa.Column("start", sa.Text, nullable=False),
        sa.Column("stop", sa.Text, nullable=False),
        sa.Column("counted", sa.Integer, nullable=False),
        sa.Column("tally", sa.Integer),
        sa.PrimaryKeyConstraint("model", "version", "decision", "start", name="pk_spans"),
    )


def _create_holds() -> None:
    op.create_table(
        "holds",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("placed_by", sa.Text, nullable=False),
        sa.Column("placed_at", TIME, nullable=False),
        sa.Column("decision_id", sa.Text),
        sa.Column("reference", sa.Text),
        sa.Column("reason", sa.Text),
        sa.PrimaryKeyConstraint("id", name="pk_holds"),
    )


def _keep_personal_text_out_of_statistics() -> None:
    """PostgreSQL's planner would keep samples of it, which no erasure reaches."""
    if _on_postgresql():
        for table, columns in PERSONAL_TEXT.items():
            for column in columns:
                op.execute(f"ALTER TABLE {table} ALTER COLUMN {column} SET STATISTICS 0")
