-- Compounds that are stable in MP and were never measured, not even as a twin, the most stable first.
SET VARIABLE n_elements = 2;
SET VARIABLE top = 20;

SELECT formula, name, min(formation_energy_ev_atom) AS mp_ev_atom, min(decomposition_ev_atom) AS decomposition_ev_atom
FROM stability JOIN compounds USING (formula) JOIN energies USING (formula, source)
WHERE source = 'mp' AND is_stable AND n_elements = getvariable('n_elements')
  AND formula NOT IN (SELECT twin FROM twins)
GROUP BY formula, name
ORDER BY decomposition_ev_atom, formula
LIMIT getvariable('top');
