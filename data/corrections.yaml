# Fixes to measured values. `energies` always keeps the published value; `recommended` applies these.
#
#   published_ev_atom  the value that the entry was written for, to three decimals. If the source no longer
#                      holds it, the build stops, so that a fix never lands on another value.
#   action             flag (keep it, with a note), exclude, or replace (needs replacement_ev_atom and citation)
#
# The entries below are model-labelled, from `hessdb query suspect_values`: check any that your work rests on.

- formula: InBr
  source: pymatgen
  published_ev_atom: -0.106
  action: replace
  replacement_ev_atom: -0.9084
  citation: SGTE substance database (SSUB), as shipped in qmpy 1.4.0
  reason: 0.8 eV/atom from SSUB, and both MP and OQMD side with SSUB

- formula: LiNbO3
  source: ssub
  published_ev_atom: -5.660
  action: exclude
  reason: twice the value of pymatgen and of DFT

- formula: ZrPt
  source: ssub
  published_ev_atom: -1.561
  action: exclude
  reason: pymatgen and MP both give -1.08 eV/atom

- formula: TmF3
  source: pymatgen
  published_ev_atom: -4.391
  action: flag
  reason: 0.49 eV/atom from SSUB, with DFT midway

- formula: TmF3
  source: ssub
  published_ev_atom: -3.901
  action: flag
  reason: 0.49 eV/atom from pymatgen, with DFT midway

- formula: MoB
  source: pymatgen
  published_ev_atom: -0.2975
  action: flag
  reason: 0.35 eV/atom from SSUB, with DFT midway

- formula: MoB
  source: ssub
  published_ev_atom: -0.6425
  action: flag
  reason: 0.35 eV/atom from pymatgen, with DFT midway

- formula: AlB2
  source: ssub
  published_ev_atom: -0.522
  action: flag
  reason: DFT gives -0.04 eV/atom, and qmpy's own list of corrections gives -0.055
