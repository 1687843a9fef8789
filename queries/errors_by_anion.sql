-- A model's cross-validated error, by the compound's most electronegative element.
SET VARIABLE model = 'random_forest';

SELECT regexp_extract(formula, '([A-Z][a-z]?)\d*$', 1) AS anion, count(*) AS n,
       avg(abs(formation_energy_ev_atom - reference_ev_atom)) AS mae_ev_atom,
       avg(formation_energy_ev_atom - reference_ev_atom) AS bias_ev_atom
FROM predictions
WHERE model = getvariable('model') AND split = 'cv' AND dataset IN ('binaries', 'experiment')
  AND formation_energy_ev_atom IS NOT NULL
GROUP BY anion
ORDER BY n DESC, anion;
