"""Published values that cannot be right, though no check of their own row shows it. They are model-labelled.

Each is found by the formula as the reader gives it and by its value, rounded, so it lapses if its source is mended.
"""

_LEAD_HALIDE = "over 180 kJ/mol below NASA's value, and even below the solid dihalide and the halogen"
_OTHER_ISOMER = "{}, which is not the most stable molecule of this formula"
# Of gases, in kJ/mol. data/corrections.yaml mends those of solids.
WRONG_GASES = {
    ("O6P4", -2214.3): "608 kJ/mol below NASA's value, and even below the solid as DFT computes it",
    ("F4Pb1", -1133.4): _LEAD_HALIDE,
    ("Cl4Pb1", -552.4): _LEAD_HALIDE,
    ("Br4Pb1", -456.4): _LEAD_HALIDE,
    ("I4Pb1", -224.5): _LEAD_HALIDE,
    ("Na2C2O4", -1318.0): "the solid's value, in the column of gases",
    ("C2H4O1", -52.6): _OTHER_ISOMER.format("oxirane"),
    ("C2H6O2", -125.5): _OTHER_ISOMER.format("dimethyl peroxide"),
}

# In J/K, from a fit of all solids' entropies to a sum over their atoms. A limit on that misfit would also refuse real
# values, such as those of NaO2 and KCN, whose ions turn freely.
WRONG_ENTROPIES = {
    ("MnV2O6", 621),  # llnl, which has 161 for MgV2O6 and 179 for CaV2O6
    ("EuSO4", 64),  # llnl; SrSO4 has 117
    ("Eu2(CO3)3·3H2O", 636),  # llnl; its atoms add up to about 390
    ("H6SO10Co4", 623),  # llnl; its atoms add up to about 360
    ("Sm2O3", 215),  # obigt's cubic form; the monoclinic has 151, and so has cubic Gd2O3
    ("TbFeO3", 66),  # obigt; its atoms add up to about 130
    ("EuFeO3", 188),  # obigt; likewise
}
