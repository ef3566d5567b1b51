"""Making PostgreSQL compare text by its bytes, as SQLite and Python do.

Ids serve as times and cursors. A database's own collation may order them otherwise: in Danish,
`aa` comes after `z`. This follows every upgrade, so no migration or query need name a collation.
"""

from importlib import import_module
from pkgutil import iter_modules

from sqlalchemy import Connection, text

from scorewright_service import store
from scorewright_service.store.schema import metadata

_OTHERWISE_COLLATED = text("""
    SELECT format('ALTER %I TYPE %s COLLATE "C"', attname, format_type(atttypid, atttypmod))
    FROM pg_attribute
    WHERE attrelid = to_regclass(:table) AND attnum > 0 AND NOT attisdropped
      AND attcollation NOT IN (0, (SELECT oid FROM pg_collation WHERE collname = 'C'))
""")

_TRIGGERS = text("""
    SELECT quote_ident(tgname) AS name, pg_get_triggerdef(oid) AS definition, tgenabled AS mode
    FROM pg_trigger WHERE tgrelid = to_regclass(:table) AND NOT tgisinternal
""")
_MODES = {"O": "ENABLE", "A": "ENABLE ALWAYS", "R": "ENABLE REPLICA", "D": "DISABLE"}


def collate_by_bytes(connection: Connection) -> None:
    """Alter the columns that need it. That rebuilds their indexes, and rewrites no table."""
    for module in iter_modules(store.__path__):  # each declares its own tables
        import_module(f"{store.__name__}.{module.name}")
    for table in metadata.tables:
        if changes := connection.scalars(_OTHERWISE_COLLATED, {"table": table}).all():
            # A column cannot be altered while a trigger names it.
            triggers = connection.execute(_TRIGGERS, {"table": table}).all()
            statements = [f"DROP TRIGGER {trigger.name} ON {table}" for trigger in triggers]
            statements.append(f"ALTER TABLE {table} {', '.join(changes)}")
            for name, definition, mode in triggers:
                statements += definition, f"ALTER TABLE {table} {_MODES[mode]} TRIGGER {name}"
            statements.append(f"ANALYZE {table}")  # altering a column drops its statistics
            for statement in statements:
                connection.exec_driver_sql(statement, execution_options={"no_parameters": True})
