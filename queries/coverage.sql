-- How many compounds of each element are measured and computed, the least measured first.

WITH known AS (
    SELECT formula, bool_or(method = 'experiment') AS is_measured, bool_or(method = 'dft') AS is_computed
    FROM energies GROUP BY formula
)
SELECT symbol, count(*) FILTER (is_measured) AS measured, count(*) FILTER (is_computed) AS computed
FROM compound_elements JOIN known USING (formula)
GROUP BY symbol
ORDER BY measured, computed DESC, symbol;
