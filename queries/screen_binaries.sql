-- Binaries that no source reports, not even as a twin, and that the model expects to be stable, the likeliest first.
SET VARIABLE min_probability = 0.5;
SET VARIABLE top = 20;

WITH likely AS MATERIALIZED (
    FROM stability
    WHERE source = 'multifidelity' AND probability_stable >= getvariable('min_probability')
      AND regexp_full_match(formula, '([A-Z][a-z]?\d*){2}')
), binaries AS MATERIALIZED (
    SELECT formula, is_reported, a || b AS elements, 1 / (1 + greatest(n::DOUBLE, 1) / greatest(m::DOUBLE, 1)) AS share
    FROM (
        SELECT formula, is_reported, part.a, part.b, '0' || part.m AS m, '0' || part.n AS n
        FROM (
            SELECT *, regexp_extract(formula, '([A-Z][a-z]?)(\d*)([A-Z][a-z]?)(\d*)', ['a', 'm', 'b', 'n']) AS part
            FROM (SELECT formula, false AS is_reported FROM likely
                  UNION ALL SELECT formula, true FROM compounds WHERE n_elements = 2)
        )
    )
), unreported AS MATERIALIZED (
    FROM likely SEMI JOIN (
        FROM binaries AS own ANTI JOIN (FROM binaries WHERE is_reported) AS other
            ON own.elements = other.elements AND abs(own.share - other.share) <= 0.00500001
        WHERE NOT own.is_reported
    ) AS candidates USING (formula)
)
SELECT formula, formation_energy_ev_atom, lower_ev_atom, upper_ev_atom, decomposition_ev_atom, probability_stable,
       decomposes_to, caveat
FROM unreported JOIN (FROM predictions WHERE model = 'multifidelity' AND split = 'new') USING (formula)
ORDER BY caveat IS NOT NULL, probability_stable DESC, formula
LIMIT getvariable('top');
