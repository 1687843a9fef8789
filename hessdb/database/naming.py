"""What a person means by a formula, a formula with a phase, or a mineral's name."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from hessdb.database.systems import is_among
from hessdb.model.thermo.substances.measured import standard_state
from hessdb.schema.chemistry.formula import Formula, FormulaError, counts_of, parse_formula
from hessdb.schema.chemistry.molecules import molecule_of, require_tabulated_isomer
from hessdb.schema.chemistry.names import molecule_name, name_of
from hessdb.schema.chemistry.periodic import ATOMIC_NUMBER
from hessdb.schema.chemistry.phases import STATE_WORDS
from hessdb.schema.chemistry.polymorphs import names_a_mineral, phase_name

_KEY = re.compile(r"[A-Z][A-Za-z0-9]*")
_LIKE_A_MINERAL = re.compile(r"[A-Za-z][a-z]{2,}ite")
_LAST_BRACKETS = re.compile(r"(.+?)\s*\(\s*([^()]+?)\s*\)\s*")
_MINERALS = """
    SELECT phase, list(DISTINCT name ORDER BY name)
    FROM (SELECT formula, state, phase FROM evidence UNION SELECT formula, state, phase FROM phases)
    JOIN compounds USING (formula)
    WHERE state = 'solid' AND phase IS NOT NULL GROUP BY phase
"""


class Named(NamedTuple):
    formula: str  # the composition's key
    name: str  # the formula that values per mole refer to
    n_atoms: float
    phase: str | None  # a polymorph, liquid or gas, if one was asked for
    molecule: str  # the key that it has as a liquid or a gas


class Vocabulary(NamedTuple):
    minerals: dict[str, list[str]]  # the formulas that the sources give each
    usual: dict[tuple[str, float], str]  # the name of what is measured, by its key and its number of atoms

    @classmethod
    def of(cls, connection: DuckDBPyConnection) -> "Vocabulary":
        phases = connection.execute(_MINERALS).fetchall()
        named = connection.execute("SELECT composition, n_atoms, name FROM phases ORDER BY state = 'solid'").fetchall()
        usual = {(key, n_atoms): name for key, n_atoms, name in named}
        return cls({phase: names for phase, names in phases if names_a_mineral(phase)}, usual)

    def read(self, text: str) -> Named:
        if labelled := _LAST_BRACKETS.fullmatch(text):
            for state in ("liquid", "gas"):
                if labelled[2] in STATE_WORDS[state] and not (formula := parse_formula(labelled[1])).phase:
                    return self._named(formula, state)
        try:
            formula = parse_formula(text)
        except FormulaError:
            if (mineral := phase_name("", text) or "") not in self.minerals:
                if _LIKE_A_MINERAL.fullmatch(text):
                    raise FormulaError(f"no source here names the mineral {text!r}; write its formula") from None
                raise
            name, *others = self.minerals[mineral]
            if others:
                choices = " or ".join(f"'{each} ({mineral})'" for each in (name, *others))
                raise FormulaError(f"the sources give {mineral} more than one formula; write {choices}") from None
            return self._named(parse_formula(name, typed=False), mineral)
        return self._named(formula, phase_name(formula.key, formula.phase))

    def _named(self, formula: Formula, phase: str | None) -> Named:
        """What nobody has measured keeps the spelling that was typed, unless that is a bare key."""
        molecule, n_atoms = molecule_of(formula.amounts), formula.atoms
        require_tabulated_isomer(formula, molecule)
        if not (name := self.usual.get((formula.key, n_atoms))):
            typed = formula.spelling
            name = molecule_name(counts_of(molecule)) if typed == molecule else typed
        return Named(formula.key, name, n_atoms, phase, molecule)


def names_of(connection: DuckDBPyConnection, keys: Iterable[str], table: str = "compounds") -> dict[str, str]:
    """What people call each key."""
    keys = set(keys)
    stored = dict(connection.execute(f"SELECT formula, name FROM {table} WHERE {is_among('formula', keys)}").fetchall())
    return {key: stored.get(key) or _unreported_name(key) for key in keys}


def with_names(
    connection: DuckDBPyConnection, texts: Sequence[str | None], table: str = "compounds"
) -> list[str | None]:
    """Texts that list keys, such as `0.5 LiO + 0.5 O`, with names in their place."""
    names = names_of(connection, (key for text in texts for key in _KEY.findall(text or "")), table)
    return [text and _KEY.sub(lambda key: names[key[0]], text) for text in texts]


def products(mixture: str | None) -> list[str]:
    """Those of `stability.decomposes_to`, without its shares of atoms, which a reader would take for moles."""
    return [part.split()[-1] for part in mixture.split(" + ")] if mixture else []


def _unreported_name(key: str) -> str:
    return standard_state(key)[0] if key in ATOMIC_NUMBER else name_of(key, counts_of(key))
