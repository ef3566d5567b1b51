"""Reviews, outcomes, monitoring's tallies and legal holds."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

TIME = sa.DateTime(timezone=True)

PERSONAL_TEXT = {
    "decisions": ("reference", "protected", "application", "answer"),
    "receipts": ("body_hash", "outcomes"),
    "reviews": ("reason",),
    "tallies": ("counts",),
    "holds": ("reference", "reason"),
}


def upgrade() -> None:
    _alter_decisions()
    _recreate_receipts()
    _create_reviews()
    _create_outcomes()
    _create_tallies()
    _create_holds()
    _keep_personal_text_out_of_statistics()


def _alter_decisions() -> None:
    op.drop_index("ix_decisions_model_decided_at")
    op.drop_index("ix_decisions_reference")
    op.add_column("decisions", sa.Column("reference_bucket", sa.Integer))
    with op.batch_alter_table("decisions", recreate="auto") as decisions:
        decisions.add_column(sa.Column("reviewed", sa.Boolean))
        decisions.alter_column("reviewed", nullable=False)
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


def _create_partial_index(name: str, table: str, columns: list[str], where: str) -> None:
    condition = sa.text(where)
    op.create_index(name, table, columns, sqlite_where=condition, postgresql_where=condition)


def _recreate_receipts() -> None:
    op.drop_table("receipts")
    op.create_table(
        "receipts",
        sa.Column("key_hash", sa.Text, nullable=False),
        sa.Column("slice", sa.Integer, nullable=False, autoincrement=False),
        sa.Column("body_hash", sa.Text),
        sa.Column("outcomes", sa.Text),
        sa.PrimaryKeyConstraint("key_hash", "slice", name="pk_receipts"),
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
    if op.get_bind().dialect.name == "postgresql":
        for table, columns in PERSONAL_TEXT.items():
            for column in columns:
                op.execute(f"ALTER TABLE {table} ALTER COLUMN {column} SET STATISTICS 0")
