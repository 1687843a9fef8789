"""Formulas from the systematic names of inorganic compounds, such as `Iron(III) sulfate`."""

import re
from collections.abc import Mapping
from math import gcd
from typing import NamedTuple

ROMAN = {"I": 1, "II": 2, "III": 3, "IV": 4, "V": 5, "VI": 6, "VII": 7, "VIII": 8}
MULTIPLES = {"mon": 1, "mono": 1, "di": 2, "tri": 3, "tetr": 4, "tetra": 4, "pent": 5, "penta": 5, "hexa": 6}
GROUPS = {"Ammonium": "NH4", "Phosphonium": "PH4", "Uranyl": "UO2", "Cyanogen": "CN"}
_CATIONS = {
    1: "H Li Na K Rb Cs NH4 PH4 CN",
    2: "Be Mg Ca Sr Ba Ra Zn Cd UO2",
    3: "B Al Ga In Bi Sc Y La Ho Er Lu",
}
_ANIONS = {
    1: """fluoride F, chloride Cl, bromide Br, iodide I, hydride H, hydroxide OH, cyanide CN, cyanate OCN, azide N3,
        thiocyanate SCN, amide NH2, nitrate NO3, nitrite NO2, chlorite ClO2, chlorate ClO3, perchlorate ClO4,
        bromate BrO3, perbromate BrO4, iodate IO3, periodate IO4, permanganate MnO4, superoxide O2, formate HCO2,
        acetate C2H3O2, metaborate BO2, borohydride BH4, tetrafluoroborate BF4, aluminum hydride AlH4,
        hydrogen carbonate HCO3, hydrogen sulfate HSO4, hydrogen sulfite HSO3, hydrogen fluoride HF2,
        dihydrogen phosphate H2PO4""",
    2: """oxide O, sulfide S, selenide Se, telluride Te, peroxide O2, carbonate CO3, oxalate C2O4, sulfate SO4,
        sulfite SO3, selenate SeO4, chromate CrO4, molybdate MoO4, tungstate WO4, metasilicate SiO3, tetraborate B4O7,
        hexafluorosilicate SiF6, hydrogen phosphate HPO4""",
    3: "nitride N, phosphide P, arsenide As, antimonide Sb, phosphate PO4",
    4: "orthosilicate SiO4",
}
# Names that follow no rule of charges, or that mislead.
_IRREGULAR = """Water H2O; Ammonia NH3; Hydrazine N2H4; Phosphine PH3; Arsine AsH3; Stibine SbH3; Silane SiH4;
    Germane GeH4; Diborane B2H6; Sulfuric acid H2SO4; Nitric acid HNO3; Perchloric acid HClO4; Phosphoric acid H3PO4;
    Boric acid H3BO3; Selenic acid H2SeO4; Iodic acid HIO3; Nitric oxide NO; Nitrous oxide N2O;
    Nitrogen trioxide N2O3; Nitrogen tetroxide N2O4; Nitrogen pentoxide N2O5; Phosphorus nitride PN;
    Phosphoryl chloride POCl3; Tetrachlorosilane SiCl4; Tetrafluorosilane SiF4; Tetrabromosilane SiBr4;
    Arsenic acid H3AsO4; Diphosphoric acid H4P2O7; Phosphinic acid H3PO2; Phosphonic acid H3PO3; Metaboric acid HBO2;
    Phosphoryl bromide POBr3; Hydroxylamine NH2OH; Tetraiodosilane SiI4; Vanadyl chloride VOCl; Vanadyl sulfate VOSO4;
    Molybdenum carbonyl Mo(CO)6; Iron pentacarbonyl Fe(CO)5; Carbon oxysulfide COS; Aluminum hexachloride Al2Cl6;
    Silicon carbide SiC; Calcium carbide CaC2; Iron carbide Fe3C; Iron disulfide FeS2; Germanium phosphide GeP;
    Gallium suboxide Ga2O; Indium(IV) telluride In2Te5; Thorium hydride ThH2; Bismuth oxychloride BiOCl;
    Barium chloride dihydrate BaCl2·2H2O; Chromium iron oxide FeCr2O4; Zirconium titanate ZrTiO4;
    Cobalt(II,III) oxide Co3O4; Iron(II,III) oxide Fe3O4; Manganese(II,III) oxide Mn3O4; Chromium(II,III) oxide Cr3O4;
    Europium(II,III) oxide Eu3O4; Lead(II,II,IV) oxide Pb3O4; Titanium(III,IV) oxide Ti3O5;
    Vanadium(III,IV) oxide V3O5; Uranium(IV,V) oxide U4O9; Uranium(IV,VI) oxide U3O7; Uranium(V,VI) oxide U3O8"""

CHARGES = {symbol: charge for charge, symbols in _CATIONS.items() for symbol in symbols.split()}
ANIONS = {
    name: (group, charge)
    for charge, listed in _ANIONS.items()
    for name, group in (entry.strip().rsplit(" ", 1) for entry in listed.split(","))
}
IRREGULAR = dict(entry.strip().rsplit(" ", 1) for entry in _IRREGULAR.split(";"))


class Named(NamedTuple):
    formula: str
    is_certain: bool  # `aluminum hexabromide` does not say that it has two aluminium atoms


def formula_of(name: str, symbols: Mapping[str, str]) -> Named | None:
    """`symbols` gives the symbol for each capitalised name of an element."""
    if name in IRREGULAR or name in symbols:
        return Named(IRREGULAR.get(name) or symbols[name], True)
    parts = re.fullmatch(r"(\w+)(?:\((\w+)\))? (.+)", name)
    if not parts or not (cation := GROUPS.get(parts[1]) or symbols.get(parts[1])):
        return None
    numeral, anion = parts[2], parts[3]
    if anion in ANIONS:
        charge = ROMAN.get(numeral) or CHARGES.get(cation)
        return Named(_balanced(cation, charge, *ANIONS[anion]), True) if charge else None
    for prefix, count in MULTIPLES.items():
        if anion.startswith(prefix) and (stem := anion.removeprefix(prefix)) in ANIONS:
            return Named(cation + _times(ANIONS[stem][0], count), False)
    return None


def _balanced(cation: str, charge: int, anion: str, anion_charge: int) -> str:
    if (cation, charge) == ("Hg", 1):
        return "Hg2" + _times(anion, 2 // anion_charge)  # the ion is a pair of atoms
    common = gcd(charge, anion_charge)
    return _times(cation, anion_charge // common) + _times(anion, charge // common)


def _times(group: str, count: int) -> str:
    if count == 1:
        return group
    return f"{group}{count}" if re.fullmatch("[A-Z][a-z]?", group) else f"({group}){count}"
