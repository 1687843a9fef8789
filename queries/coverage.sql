-- How many compounds of each element are measured, and how many are known at all, the least measured first.

WITH measured AS (
    SELECT symbol, count(*) AS n FROM compound_elements
    WHERE formula IN (SELECT formula FROM energies WHERE method = 'experiment') GROUP BY symbol
)
SELECT symbol, coalesce(n, 0) AS measured, known
FROM (SELECT symbol, count(*) AS known FROM compound_elements GROUP BY symbol) LEFT JOIN measured USING (symbol)
ORDER BY measured, known DESC, symbol;
