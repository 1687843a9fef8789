"""BibTeX for a snapshot, and for the sources behind it."""

import re
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from hessdb.etl.sources.common.literature import ONG, Work

# fmt: off
FABER = Work(
    "faber2015", "Faber, F. and Lindmaa, A. and von Lilienfeld, O. A. and Armiento, R.",
    "Crystal structure representations for machine learning models of formation energies",
    "International Journal of Quantum Chemistry", 2015, "115", "1094", "10.1002/qua.24917")
# fmt: on
_TEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_"}
    | {"\\": r"\textbackslash{}", "{": r"\textbraceleft{}", "}": r"\textbraceright{}", "~": r"\~{}", "^": r"\^{}"}
)


class Citation(NamedTuple):
    title: str
    entry: str  # the snapshot's own
    bibliography: str  # that and every source's, under comments that say which is whose


def citation_of(connection: DuckDBPyConnection) -> Citation:
    [(snapshot_id,)] = connection.execute("SELECT snapshot_id FROM snapshot").fetchall()
    sources = connection.execute("SELECT source, version, licence, bibtex FROM sources ORDER BY source").fetchall()
    works = {
        f"{source} ({version}; {licence})": re.findall(r"(?ms)^@.*?^}", bibtex or "")
        for source, version, licence, bibtex in sources
    }
    works["element properties"] = [ONG.bibtex]
    if connection.execute("FROM structures WHERE origin = 'faber-2015' LIMIT 1").fetchall():
        works["crystal structures"] = [FABER.bibtex]

    title = f"hessdb formation energies, snapshot {snapshot_id}"
    contents = ", ".join(f"{source} ({version})" for source, version, _, _ in sources).translate(_TEX)
    own = (
        f"@misc{{hessdb_{snapshot_id},\n  title = {{{{{title}}}}},\n"
        f"  key = {{hessdb}},\n  note = {{Built from {contents}}},\n}}"
    )
    comments = "\n".join(_comment(subject, entries) for subject, entries in works.items())
    others = dict.fromkeys(entry for entries in works.values() for entry in entries)
    return Citation(title, own, "\n\n".join([comments, own, *others]))


def _comment(subject: str, entries: list[str]) -> str:
    """Without an @, at which BibTeX starts an entry even in a comment."""
    keys = ", ".join(entry[entry.index("{") + 1 : entry.index(",")] for entry in entries)
    return f"% {subject}: {keys or 'your own data'}".replace("@", " at ").replace("\n", " ")
