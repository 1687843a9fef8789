-- A model's worst predictions.
SET VARIABLE model = 'random_forest';
SET VARIABLE split = 'cv';
SET VARIABLE top = 20;

SELECT formula, dataset, reference_ev_atom, formation_energy_ev_atom AS predicted_ev_atom,
       formation_energy_ev_atom - reference_ev_atom AS error_ev_atom
FROM predictions
WHERE model = getvariable('model') AND split = getvariable('split') AND dataset IN ('binaries', 'experiment')
  AND error_ev_atom IS NOT NULL
ORDER BY abs(error_ev_atom) DESC, formula
LIMIT getvariable('top');
