-- An element's unmeasured compounds that the model expects to be stable, the most negative enthalpy first.
SET VARIABLE element = 'Li';
SET VARIABLE min_probability = 0.7;
SET VARIABLE top = 20;

SELECT formula, formation_energy_ev_atom, lower_ev_atom, upper_ev_atom, decomposition_ev_atom, probability_stable,
       formula IN (SELECT formula FROM compounds) AS is_computed, caveat
FROM (FROM stability WHERE source = 'multifidelity' AND probability_stable >= getvariable('min_probability'))
JOIN (FROM predictions WHERE model = 'multifidelity' AND split = 'new') USING (formula)
WHERE list_contains(regexp_extract_all(formula, '[A-Z][a-z]?'), getvariable('element'))
  AND formula NOT IN (SELECT twin FROM twins)
ORDER BY formation_energy_ev_atom, formula
LIMIT getvariable('top');
