"""Number each decision's reviews, and add events, their receivers and the alarms raised."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

TIME = sa.DateTime(timezone=True)


def upgrade() -> None:
    _number_reviews()
    _create_events()
    _create_webhooks()
    op.create_table(
        "alarms",
        sa.Column("model", sa.Text, nullable=False),
        sa.Column("version", sa.Integer, nullable=False, autoincrement=False),
        sa.Column("code", sa.Text, nullable=False),
        sa.Column("subject", sa.Text, nullable=False),
        sa.Column("seen_at", TIME, nullable=False),
        sa.PrimaryKeyConstraint("model", "version", "code", "subject", name="pk_alarms"),
    )


def _number_reviews() -> None:
    op.drop_index("ix_reviews_counted", "reviews")
    # On SQLite this copies the table in order, and `secure_delete` overwrites the old one.
    with op.batch_alter_table("reviews") as reviews:
        reviews.add_column(sa.Column("number", sa.Integer, nullable=False, server_default="1"))
        reviews.add_column(sa.Column("previous", sa.Text))
        reviews.add_column(sa.Column("offer", sa.Text))
        reviews.drop_constraint("pk_reviews", type_="primary")
        reviews.create_primary_key("pk_reviews", ["decision_id", "number"])
    if op.get_bind().dialect.name == "postgresql":
        # A replica that is not upgraded yet then fails to review, and leaves out no event.
        op.alter_column("reviews", "number", server_default=None)
        op.execute("ALTER TABLE reviews ALTER COLUMN offer SET STATISTICS 0")
    counted = ["decision_id", "original", "decision", "previous", "erased"]
    op.create_index("ix_reviews_counted", "reviews", ["model", "version", *counted])
    searched = ["original", "decision", "decision_id", "number", "reviewed_at"]
    op.create_index("ix_reviews_searched", "reviews", ["model", "version", *searched])


def _create_events() -> None:
    op.create_table(
        "events",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("type", sa.Text, nullable=False),
        sa.Column("at", TIME, nullable=False),
        sa.Column("data", sa.JSON, nullable=False),
        sa.Column("scorer", sa.Text),
        sa.PrimaryKeyConstraint("id", name="pk_events"),
    )
    op.create_index("ix_events_scorer_id", "events", ["scorer", "id"])


def _create_webhooks() -> None:
    op.create_table(
        "receivers",
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("url", sa.Text, nullable=False),
        sa.Column("secret", sa.Text, nullable=False),
        sa.Column("types", sa.JSON, nullable=False),
        sa.Column("due_at", TIME),
        sa.Column("failures", sa.Integer, nullable=False),
        sa.Column("error", sa.Text),
        sa.Column("delivered_at", TIME),
        sa.Column("lease", sa.Text),
        sa.PrimaryKeyConstraint("name", name="pk_receivers"),
    )
    op.create_table(
        "deliveries",
        sa.Column("receiver", sa.Text, nullable=False),
        sa.Column("event_id", sa.Text, nullable=False),
        sa.Column("refusals", sa.Integer, nullable=False),
        sa.Column("due_at", TIME),
        sa.PrimaryKeyConstraint("receiver", "event_id", name="pk_deliveries"),
    )
    op.create_index("ix_deliveries_due", "deliveries", ["receiver", "due_at", "event_id"])
