-- The compounds of a chemical system that are measured or in MP, with their stability in MP.
SET VARIABLE system = 'Fe-O';

WITH members AS (
    FROM compounds WHERE chemical_system = getvariable('system')
), mp AS (
    SELECT formula, min(formation_energy_ev_atom) AS mp_ev_atom
    FROM energies SEMI JOIN members USING (formula) WHERE source = 'mp' GROUP BY formula
)
SELECT formula, name, formation_energy_ev_atom AS measured_ev_atom, mp_ev_atom,
       e_above_hull_ev_atom AS mp_e_above_hull_ev_atom, is_stable AS is_stable_in_mp
FROM members
LEFT JOIN recommended USING (formula)
LEFT JOIN mp USING (formula)
LEFT JOIN (FROM stability WHERE source = 'mp') AS hull USING (formula)
WHERE coalesce(measured_ev_atom, mp_ev_atom) IS NOT NULL
ORDER BY coalesce(measured_ev_atom, mp_ev_atom), formula;
