"""The elements from H to Lr, in the four orders that formulas need.

The orders are frozen here because keys are stored: a revised electronegativity must not respell them.
"""

import re

from hessdb.schema.plumbing.errors import HessdbError

SYMBOLS = """
    H He Li Be B C N O F Ne Na Mg Al Si P S Cl Ar K Ca Sc Ti V Cr Mn Fe Co Ni Cu Zn Ga Ge As Se Br Kr Rb Sr Y Zr Nb
    Mo Tc Ru Rh Pd Ag Cd In Sn Sb Te I Xe Cs Ba La Ce Pr Nd Pm Sm Eu Gd Tb Dy Ho Er Tm Yb Lu Hf Ta W Re Os Ir Pt Au
    Hg Tl Pb Bi Po At Rn Fr Ra Ac Th Pa U Np Pu Am Cm Bk Cf Es Fm Md No Lr
""".split()  # noqa: SIM905

# Pauling's scale as pymatgen tabulates it. Ties are alphabetical, and elements without a value come last.
BY_ELECTRONEGATIVITY = """
    Fr Cs K Rb Ba Ra Na Sr Li Ca Ac La Tb Yb Ce Pm Pr Nd Sm Eu Gd Dy Y Ho Er Tm Lu Pu Am Bk Cf Cm Es Fm Hf Lr Md No
    Th Mg Zr Np Sc U Pa Ta Ti Mn Be Nb Al Tl V Zn Cr Cd In Ga Fe Co Cu Re Si Tc Ni Ag Sn Hg Po Ge Bi B Sb Te Mo As P
    At H Ir Os Pd Rn Ru Pt Rh Pb W Au C Se S Xe I Br Kr N Cl O F Ar He Ne
""".split()  # noqa: SIM905

# The sequence in which IUPAC's 2005 recommendations write the elements of a formula.
BY_IUPAC = """
    Rn Xe Kr Ar Ne He Fr Cs Rb K Na Li Ra Ba Sr Ca Mg Be Lr No Md Fm Es Cf Bk Cm Am Pu Np U Pa Th Ac Lu Yb Tm Er Ho
    Dy Tb Gd Eu Sm Pm Nd Pr Ce La Y Sc Hf Zr Ti Ta Nb V W Mo Cr Re Tc Mn Os Ru Fe Ir Rh Co Pt Pd Ni Au Ag Cu Hg Cd
    Zn Tl In Ga Al B Pb Sn Ge Si C Bi Sb As P N H Po Te Se S O At I Br Cl F
""".split()  # noqa: SIM905

# The same, as salts are written: of two metals, the one that usually has the lower charge is first, as in PbTiO3.
BY_CHARGE = """
    Rn Xe Kr Ar Ne He Fr Cs Rb K Na Li Ra Ba Sr Ca Mg Be Lr No Md Fm Es Cf Bk Cm Am Pu Np U Pa Th Ac Lu Yb Tm Er Ho
    Dy Tb Gd Eu Sm Pm Nd Pr Ce La Y Sc Tl Ag Cu Au Hg Pb Cd Zn Bi Ni Co Mn Fe Pd Pt In Ga Al Cr Rh Ir Ru Os Hf Zr Ti
    Sn V Nb Ta Mo W Tc Re B Ge Si C Sb As P N H Po Te Se S O At I Br Cl F
""".split()  # noqa: SIM905

NONMETALS = ("H", "C", "N", "O", "F", "P", "S", "Cl", "Se", "Br", "I")
NOBLE_GASES = ("He", "Ne", "Ar", "Kr", "Xe", "Rn")

ATOMIC_NUMBER = {symbol: z for z, symbol in enumerate(SYMBOLS, start=1)}
N_Z = len(SYMBOLS) + 1  # the length of an array that atomic numbers index; zero pads a composition


def parse_system(text: str) -> list[str]:
    """The elements of a chemical system such as `O-Fe`, in alphabetical order."""
    symbols = {word.capitalize() for word in re.split(r"[-–−,\s]+", text.strip())}
    if unknown := symbols - set(SYMBOLS):
        raise HessdbError(f"{min(unknown)!r} in {text!r} is not an element; write a system as Fe-O")
    return sorted(symbols)
