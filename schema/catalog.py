"""Every table and view of the database, in an order in which they can be created."""

from types import ModuleType

from hessdb.schema import paper, publication, results, tables, views
from hessdb.schema.table import Table


def _declared_in(*modules: ModuleType) -> dict[str, type[Table]]:
    members = (member for module in modules for member in vars(module).values() if isinstance(member, type))
    return {member.table: member for member in members if issubclass(member, Table) and hasattr(member, "table")}


SNAPSHOT_TABLES = _declared_in(tables)
RESULT_TABLES = _declared_in(results, paper)
TABLES = SNAPSHOT_TABLES | RESULT_TABLES | _declared_in(publication)
VIEWS = {view.table: view for view in views.View.__subclasses__()}
