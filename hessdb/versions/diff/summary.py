"""The changes in words and short tables: causes first, then what followed."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from duckdb import DuckDBPyConnection

from hessdb.database.naming import with_names
from hessdb.tables import table_lines


class Section(NamedTuple):
    title: str
    table: str
    query: str = "FROM {table}"
    is_limited: bool = True


def _each(group: str) -> str:
    """The table's first rows for each value of `group`, so that no kind of change crowds out the others."""
    place = f"row_number() OVER (PARTITION BY {group} ORDER BY rowid)"
    return f"FROM {{table}} QUALIFY {place} <= {{limit}} ORDER BY {group}, rowid"


COMPOUNDS = "(FROM old.compounds UNION ALL FROM new.compounds)"
_OF_KEYS = ("formula", "gained", "lost")
_HULLS = r"""
    SELECT source, chemical_system, regexp_replace(COLUMNS('gained|lost'), '^((?:\w+, ){{5}}).+', '\1…') AS "\0"
    FROM {table}
"""
_TERMS = """
    SELECT * REPLACE (printf('%.6g', old) AS old, printf('%.6g', new) AS new) FROM {table}
    ORDER BY change = 'changed', rowid
"""
_PREDICTIONS = """
    FROM {table} WHERE change = 'changed' AND split != 'train'
    QUALIFY row_number() OVER (PARTITION BY formula ORDER BY rowid) = 1 ORDER BY rowid
"""
_METRICS = """
    SELECT model, dataset, split, old, new, round(delta, 4) + 0 AS change, round(from_rows, 4) + 0 AS "= rows",
           round(from_references, 4) + 0 AS "+ references", round(from_model, 4) + 0 AS "+ model",
           format('{{:+.4f}} to {{:+.4f}}', lower, upper) AS "95% interval",
           CASE WHEN is_beyond_noise THEN 'beyond noise' WHEN model_is_beyond_noise THEN 'model part beyond noise'
                WHEN NOT is_beyond_noise THEN 'within noise' END AS verdict
    FROM {table} WHERE metric = 'mae' AND split != 'train' AND delta IS NOT NULL
    ORDER BY coalesce(is_beyond_noise OR model_is_beyond_noise, false) DESC, abs(delta) DESC, rowid
    LIMIT 3 * {limit}
"""
SECTIONS = (
    Section("Parameters", "parameter_changes", is_limited=False),
    Section("Code", "code_changes", "SELECT path, change FROM {table}", is_limited=False),
    Section("Sources", "source_changes", is_limited=False),
    Section("Values", "energy_changes", _each("source, change"), is_limited=False),
    Section("Rejected rows", "rejected_changes"),
    Section("Element properties", "element_changes"),
    Section("Corrections", "correction_changes"),
    Section("Structures", "structure_changes"),
    Section("Recommended values", "recommended_changes", _each("change"), is_limited=False),
    Section("Stability", "stability_changes", _each("change"), is_limited=False),
    Section("Hulls", "hull_changes", _HULLS),
    Section("Formulas", "formula_changes", "SELECT model, dataset, change FROM {table}", is_limited=False),
    Section("Their terms", "term_changes", _TERMS),
    Section("Predictions", "prediction_changes", _PREDICTIONS),
    Section("Mean absolute errors, in eV/atom", "metric_changes", _METRICS, is_limited=False),
)


class Changes(NamedTuple):
    """A section's first rows, without its empty columns, and with names for keys."""

    section: Section
    total: int
    counts: str  # of each kind of change
    columns: dict[str, list[Any]]

    @property
    def rows(self) -> list[tuple[Any, ...]]:
        return list(zip(*self.columns.values(), strict=True))


def summary_of(connection: DuckDBPyConnection, limit: int) -> Iterator[Changes]:
    """The sections in which anything changed."""
    for section in SECTIONS:
        if total := connection.execute(f"SELECT count(*) FROM {section.table}").fetchall()[0][0]:
            yield Changes(section, total, _counts(connection, section.table), _columns(connection, section, limit))


def print_summary(connection: DuckDBPyConnection, limit: int) -> None:
    if not (sections := list(summary_of(connection, limit))):
        print("No changes.")
    for changes in sections:
        section, rows = changes.section, changes.rows
        shown = f"; {len(rows)} of the {changes.total:,} rows of {section.table}" if len(rows) < changes.total else ""
        print(f"\n{section.title}{changes.counts and f' ({changes.counts})'}{shown}")
        if rows:
            print("\n".join(table_lines(list(changes.columns), rows)))


def _columns(connection: DuckDBPyConnection, section: Section, limit: int) -> dict[str, list[Any]]:
    result = connection.execute(section.query.format(table=section.table, limit=limit))
    names = [column[0] for column in result.description]
    rows = result.fetchmany(limit) if section.is_limited else result.fetchall()
    columns = {name: [row[place] for row in rows] for place, name in enumerate(names)}
    return {
        name: with_names(connection, cells, COMPOUNDS) if name in _OF_KEYS else cells
        for name, cells in columns.items()
        if any(cell not in (None, "") for cell in cells)
    }


def _counts(connection: DuckDBPyConnection, table: str) -> str:
    if "change" not in connection.table(table).columns:
        return ""
    counts = connection.execute(f"SELECT change, count(*) FROM {table} GROUP BY 1 ORDER BY 1").fetchall()
    return "; ".join(f"{change}: {count:,}" for change, count in counts)
