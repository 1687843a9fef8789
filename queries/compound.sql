-- All that is known of a compound and its twins: recommended, reported and predicted values.
SET VARIABLE formula = 'Fe2O3';

WITH kin AS (
    SELECT getvariable('formula') AS formula
    UNION SELECT twin FROM twins WHERE formula = getvariable('formula')
    UNION SELECT formula FROM twins WHERE twin = getvariable('formula')
), facts AS (
    SELECT formula, 1 AS place, 'recommended' AS kind, sources AS origin, formation_energy_ev_atom, uncertainty_ev_atom,
           concat_ws('; ', 'conflicts with ' || conflicting_sources, note) AS note
    FROM recommended SEMI JOIN kin USING (formula)
    UNION ALL
    SELECT reported.formula, if(method = 'experiment', 2, 3), method, source, formation_energy_ev_atom,
           uncertainty_ev_atom,
           concat_ws('; ', phase, nullif(temperature_k, 298.15) || ' K', action || ': ' || reason, CASE
               WHEN method = 'dft' AND formation_energy_ev_atom = min(formation_energy_ev_atom) OVER same_source
               THEN if(is_stable, 'stable', printf('%.3f above the hull', e_above_hull_ev_atom))
           END)
    FROM (FROM energies SEMI JOIN kin USING (formula)) AS reported
    LEFT JOIN (FROM stability SEMI JOIN kin USING (formula)) AS hulls USING (formula, source)
    LEFT JOIN corrections USING (source, source_part, source_row)
    WINDOW same_source AS (PARTITION BY reported.formula, source)
    UNION ALL
    SELECT formula, 4, 'prediction', model, formation_energy_ev_atom, NULL,
           concat_ws('; ', if(split = 'cv', 'held out', split),
                     printf('90%% interval %.3f to %.3f', lower_ev_atom, upper_ev_atom), caveat)
    FROM predictions SEMI JOIN kin USING (formula)
    WHERE dataset IN ('binaries', 'experiment') AND split IN ('cv', 'test', 'new')
)
SELECT formula, kind, origin, formation_energy_ev_atom, uncertainty_ev_atom, nullif(note, '') AS note
FROM facts
ORDER BY formula != getvariable('formula'), formula, place, origin, formation_energy_ev_atom;
