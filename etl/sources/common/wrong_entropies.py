"""Entropies that no such solid can have. Each agrees with its row's own ΔG and ΔH, so no check of the row finds it.

They are model-labelled, from a fit of all solids' entropies to a sum over their atoms. A limit on that misfit would
also refuse real values, such as those of NaO2 and KCN, whose ions turn freely.
"""

# By the formula as the reader gives it and the entropy in whole J/K, so an entry lapses if its source is mended.
WRONG_ENTROPIES = {
    ("MnV2O6", 621),  # llnl, which has 161 for MgV2O6 and 179 for CaV2O6
    ("EuSO4", 64),  # llnl; SrSO4 has 117
    ("Eu2(CO3)3·3H2O", 636),  # llnl; its atoms add up to about 390
    ("H6SO10Co4", 623),  # llnl; its atoms add up to about 360
    ("Sm2O3", 215),  # obigt's cubic form; the monoclinic has 151, and so has cubic Gd2O3
    ("TbFeO3", 66),  # obigt; its atoms add up to about 130
    ("EuFeO3", 188),  # obigt; likewise
}
