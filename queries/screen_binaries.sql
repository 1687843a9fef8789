-- Binaries that no source reports, not even as a twin, and that the model puts on or near its hull, likeliest first.
SET VARIABLE min_probability = 0.3;
SET VARIABLE top = 20;

SELECT formula, formation_energy_ev_atom, lower_ev_atom, upper_ev_atom, decomposition_ev_atom, probability_stable,
       decomposes_to, caveat
FROM (FROM stability WHERE source = 'multifidelity' AND probability_stable >= getvariable('min_probability'))
JOIN (FROM predictions WHERE model = 'multifidelity' AND split = 'new') USING (formula)
ANTI JOIN (
    -- A candidate has two counts, so its twins are the binaries of its system within 0.5 at.% of the first.
    SELECT candidate.formula
    FROM (
        SELECT formula, regexp_extract_all(formula, '[A-Z][a-z]?') AS symbols,
               list_transform(regexp_extract_all(formula, '[A-Z][a-z]?(\d*)', 1), lambda n: coalesce(try_cast(n AS DOUBLE), 1)) AS counts
        FROM stability ANTI JOIN compounds USING (formula) WHERE source = 'multifidelity'
    ) AS candidate
    JOIN compounds ON chemical_system = array_to_string(list_sort(symbols), '-')
    JOIN compound_elements AS known ON known.formula = compounds.formula AND symbol = symbols[1]
    WHERE abs(fraction - counts[1] / list_sum(counts)) <= 0.005
    UNION ALL SELECT formula FROM compounds
) USING (formula)
ORDER BY caveat IS NOT NULL, probability_stable DESC, formula
LIMIT getvariable('top');
