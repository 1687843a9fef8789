"""A key as a chemist would write it: CaH2O2 is Ca(OH)2, and AlNi is NiAl."""

import re
from collections.abc import Iterable, Mapping

from hessdb.schema.chemistry.formula import HYDROGEN, counts_of, parse_formula
from hessdb.schema.chemistry.molecules import ISOMERS, molecule_of, spelt
from hessdb.schema.chemistry.periodic import BY_CHARGE, BY_IUPAC, NONMETALS

_RANK, _RANK_IN_SALTS = ({symbol: rank for rank, symbol in enumerate(order)} for order in (BY_IUPAC, BY_CHARGE))
_HALOGENS = {"F", "Cl", "Br", "I"}
ANIONS = {"N", "O", "S", "Se", "Te", *_HALOGENS}  # a compound of one is written as a salt
# The central atom of each common oxyanion, with its charge and its possible numbers of oxygens.
_OXYANIONS = {"S": (2, (4, 3)), "Se": (2, (4, 3)), "P": (3, (4, 3)), "As": (3, (4,)), "N": (1, (3, 2)), "C": (2, (3,))}
_OXYANIONS |= dict.fromkeys(("Cl", "Br", "I"), (1, (4, 3))) | {"H": (1, (1,))}
DIMERS = {"HO", "LiO", "NaO", "KO", "RbO", "CsO", "HgF", "HgCl", "HgBr", "HgI"}
_BY_CUSTOM = {molecule: spellings[0] for molecule, spellings in ISOMERS.items()} | {
    molecule_of(parse_formula(name, typed=False).amounts): name
    for name in """OH COS HOF HN3 HBO2 H3BO3 H3PO2 H4P2O7 NH2OH NH4OH NH4NO3 NH4NO2 NH4N3 NH4CN NH4HS NH4HSe NH4HCO3
    NH4HSO3 NH4HSO4 NH4H2PO4 CH3OH NaClO2 KSCN UO2(NO3)2 UO2(IO3)2 Cr(CO)6 Mo(CO)6 W(CO)6 Fe(CO)5 Ni(CO)4
    Si(CH3)4""".split()  # noqa: SIM905
}
CUSTOMARY = {*DIMERS, *_BY_CUSTOM}
# True of every other key that is more than reordered: one with hydrogen, or with oxygen after a centre.
MAY_HOLD_A_GROUP = rf"{HYDROGEN}|(?:{'|'.join(_OXYANIONS)})(?:[^a-z].*)?O(?:[^a-z]|$)"
_HYDRATED_ANIONS = {"S": 4, "Se": 4, "N": 3, "C": 3}  # with their numbers of oxygens
_LARGEST_MULTIPLE = 4  # as in P4O10; a larger one is a cell or a percentage
_PLAIN_TEXT = re.compile(r"[A-Z(\[][A-Za-z0-9.·()\[\]]*")
_SHOWS_STRUCTURE = re.compile(r"·|\(OH\)|OOH|\(NH4\)|\(UO2\)|[0-9]\.[0-9]")
_IDLE_BRACKETS = re.compile(r"(?<=[A-Za-z0-9)])\((?!OH\))([A-Z][A-Za-z0-9]*)\)(?=·|$)")


def usual_name(key: str, spellings: Iterable[str]) -> str:
    """A source's own spelling where it shows water, groups or fractions, and else the smallest unit that one uses."""
    read = {text: parse_formula(text, typed=False) for text in spellings}
    telling = [t for t, f in read.items() if not f.phase and _PLAIN_TEXT.fullmatch(t) and _SHOWS_STRUCTURE.search(t)]
    counts = counts_of(key)
    multiple = min((formula.atoms for formula in read.values()), default=0) / sum(counts.values())
    has_whole_spelling = any("." not in text for text in read)
    if telling := [text for text in telling if not has_whole_spelling or "." not in text.partition("·")[0]]:
        best = min(telling, key=lambda text: (read[text].atoms, "·" not in text, len(text), text))
        return _IDLE_BRACKETS.sub(r"\1", best)
    if multiple.is_integer() and 1 < multiple <= _LARGEST_MULTIPLE:
        return molecule_name({symbol: count * int(multiple) for symbol, count in counts.items()})
    if unit := _decimal_unit(counts):
        return _written({symbol: count / unit for symbol, count in counts.items()}, counts)
    return _as_hydrate(counts) or name_of(key, counts)


def _decimal_unit(counts: dict[str, int]) -> int | None:
    """Where large counts only clear the decimals, as in Fe0.947O and Fe0.333Al0.667, what they were multiplied by."""
    if 1000 in counts.values():
        return 1000
    atoms = sum(counts.values())
    return atoms if atoms >= 100 and 10_000 % atoms == 0 else None


def _as_hydrate(counts: dict[str, int]) -> str | None:
    """Where all the hydrogen as water leaves a metal's plain sulfate, selenate, nitrate or carbonate."""
    waters, odd = divmod(counts.get("H", 0), 2)
    salt = {symbol: count - waters * (symbol == "O") for symbol, count in counts.items() if symbol != "H"}
    centres = [symbol for symbol in salt if symbol in NONMETALS and symbol != "O"]
    if not waters or odd or len(centres) != 1 or len(salt) < 3 or centres[0] not in _HYDRATED_ANIONS:
        return None
    is_plain_salt = salt.get("O") == _HYDRATED_ANIONS[centres[0]] * salt[centres[0]]
    return f"{molecule_name(salt)}·{waters if waters > 1 else ''}H2O" if is_plain_salt else None


def name_of(key: str, counts: dict[str, int]) -> str:
    return _written(dict.fromkeys(counts, 2), counts) if key in DIMERS else molecule_name(counts)


def molecule_name(counts: dict[str, int]) -> str:
    """Of just these atoms, which are in a key's order."""
    molecule = spelt(counts, counts)
    if custom := _BY_CUSTOM.get(molecule):
        return custom
    if len(counts) == 2 and counts.keys() - _HALOGENS == {"O"}:
        return molecule  # Cl2O and OF2, whatever IUPAC says
    rest, cation = dict(counts), ""
    if len(counts) > 2 and "N" in counts and counts.get("H") == 4 * counts["N"] and "C" not in counts:
        cation = _group("NH4", rest.pop("N"))
        del rest["H"]
    if len(counts) < 3 or not (centre := _centre_of_oxyanion(rest)):
        return cation + _written(rest, counts)
    n_groups, oxygens = rest.pop(centre), rest.pop("O")
    anion = _group("OH" if centre == "H" else f"{centre}O{oxygens // n_groups}", n_groups)
    halides = {symbol: rest.pop(symbol) for symbol in _HALOGENS & set(rest)}
    return cation + _written(rest, counts) + anion + _written(halides, counts)


def _centre_of_oxyanion(counts: dict[str, int]) -> str | None:
    """Each atom of a metal needs some charge to balance it, so Bi3O4Cl is no perchlorate."""
    if "O" not in counts:
        return None
    metals = sum(count for symbol, count in counts.items() if symbol not in NONMETALS)
    for centre, (charge, oxygens) in _OXYANIONS.items():
        if centre in counts and counts["O"] / counts[centre] in oxygens:
            halides = sum(counts[symbol] for symbol in _HALOGENS & counts.keys() - {centre})
            if metals <= charge * counts[centre] + halides:
                return centre
    return None


def _written(counts: Mapping[str, float], whole: Iterable[str]) -> str:
    """Some atoms of a compound whose elements are `whole`."""
    rank = _RANK if ANIONS.isdisjoint(whole) else _RANK_IN_SALTS
    return spelt(counts, sorted(counts, key=rank.__getitem__))


def _group(atoms: str, count: int) -> str:
    return atoms if count == 1 else f"({atoms}){count}"
