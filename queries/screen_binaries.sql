-- Binaries that no source reports, not even as a twin, and that the model expects to be stable, the likeliest first.
SET VARIABLE min_probability = 0.5;
SET VARIABLE top = 20;

WITH candidates AS (
    SELECT *, unnest(regexp_extract(formula, '([A-Z][a-z]?)(\d*)([A-Z][a-z]?)(\d*)', ['a', 'm', 'b', 'n']))
    FROM stability ANTI JOIN compounds USING (formula)
    WHERE source = 'multifidelity' AND probability_stable >= getvariable('min_probability')
), reported AS MATERIALIZED (
    SELECT chemical_system, symbol, fraction FROM compounds JOIN compound_elements USING (formula) WHERE n_elements = 2
)
SELECT formula, formation_energy_ev_atom, lower_ev_atom, upper_ev_atom, decomposition_ev_atom, probability_stable,
       decomposes_to, caveat
FROM candidates
JOIN (FROM predictions WHERE model = 'multifidelity' AND split = 'new') USING (formula)
ANTI JOIN reported ON chemical_system = least(a, b) || '-' || greatest(a, b) AND symbol = a
    AND abs(fraction - 1 / (1 + coalesce(try_cast(n AS DOUBLE), 1) / coalesce(try_cast(m AS DOUBLE), 1))) <= 0.00500001
ORDER BY caveat IS NOT NULL, probability_stable DESC, formula
LIMIT getvariable('top');
