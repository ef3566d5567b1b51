"""Drafts, assessments, shadow results, data sets and jobs."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

TIME = sa.DateTime(timezone=True)


def upgrade() -> None:
    _create_drafts()
    _create_assessments()
    _create_shadow_results()
    _create_datasets()
    _create_jobs()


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
