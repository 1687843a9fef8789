-- The fitted formulas, with their cross-validated error.
SET VARIABLE dataset = 'binaries';

SELECT model, value AS cv_rmse_ev_atom, expression
FROM models LEFT JOIN (FROM metrics WHERE split = 'cv' AND metric = 'rmse') AS scores USING (model, dataset)
WHERE dataset = getvariable('dataset') AND expression IS NOT NULL
ORDER BY value, model;
