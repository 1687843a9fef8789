"""The key of a liquid or a gas, which is its molecule: N2O4 is not NO2. The tables hold one isomer of each."""

from collections.abc import Iterable, Mapping
from fractions import Fraction

from hessdb.schema.chemistry.formula import Formula, FormulaError, counts_of, key_of, parse_formula

# The molecules that have isomers of another energy: the name of the one that is tabulated, then its other spellings.
_TABULATED = """
    C2H5OH CH3CH2OH; CH3CHO; CH3COOH CH3CO2H HC2H3O2; HCOOH HCO2H; CH3OOH CH3O2H; HOCH2COOH CH2OHCOOH; (HCOOH)2;
    (CHO)2 OHCCHO; H2C2O4 (COOH)2 HOOCCOOH; CH2CO H2CCO; CH3CO; CH2OH H2COH; HCCO; HCO; COOH HOCO; C6H5OH;
    CH2ClCOOH ClCH2COOH; CH2BrCOOH BrCH2COOH; HCN; HNCO; CH3CN; HCCN; CH3N2CH3 CH3NNCH3; NCO OCN; NCN; CNC; OCCN NCCO;
    HBO; AlOH; BrOO; FOO; SSF2; HOCl HClO; N2O NNO
"""


def molecule_of(amounts: Mapping[str, int | Fraction]) -> str:
    """In a key's order, but not reduced. Fractional amounts name no molecule, and give the key."""
    key = key_of(amounts)
    if any(amount % 1 for amount in amounts.values()):
        return key
    return spelt(amounts, counts_of(key))


def require_tabulated_isomer(formula: Formula, molecule: str) -> None:
    """A bare count of atoms means whichever isomer is tabulated. CH3OCH3 says more, and is not C2H5OH."""
    if spellings := ISOMERS.get(molecule):
        symbols = sorted(formula.amounts, key=lambda symbol: (symbol != "C", symbol))
        if formula.spelling not in (*spellings, molecule, spelt(formula.amounts, symbols)):
            raise FormulaError(
                f"{formula.spelling} may be another molecule than {spellings[0]}, the only one of its formula that "
                f"the tables hold; write {spellings[0]} if you mean that"
            )


def spelt(amounts: Mapping[str, float | Fraction], symbols: Iterable[str]) -> str:
    return "".join([symbol if amounts[symbol] == 1 else f"{symbol}{amounts[symbol]}" for symbol in symbols])


ISOMERS = {
    molecule_of(parse_formula(spellings[0], typed=False).amounts): spellings
    for spellings in map(str.split, _TABULATED.split(";"))
}
