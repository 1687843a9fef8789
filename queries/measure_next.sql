-- Unmeasured compounds that are stable in MP, and whose enthalpy the model is least sure of.
SET VARIABLE n_elements = 2;
SET VARIABLE top = 20;

SELECT formula, name, formation_energy_ev_atom, lower_ev_atom, upper_ev_atom, caveat
FROM (FROM predictions WHERE model = 'multifidelity' AND split = 'new')
JOIN compounds USING (formula)
SEMI JOIN (FROM stability WHERE source = 'mp' AND is_stable) USING (formula)
WHERE n_elements = getvariable('n_elements') AND formula NOT IN (SELECT twin FROM twins)
ORDER BY upper_ev_atom - lower_ev_atom DESC NULLS LAST, formula
LIMIT getvariable('top');
