-- Every model's held-out scores. Compare only rows of the same dataset and split.

SELECT dataset, split, model,
       max(value) FILTER (metric = 'n')::INTEGER AS n,
       max(value) FILTER (metric = 'mae') AS mae_ev_atom,
       max(value) FILTER (metric = 'rmse') AS rmse_ev_atom,
       max(value) FILTER (metric = 'r2') AS r2
FROM metrics
WHERE split != 'train'
GROUP BY ALL HAVING n IS NOT NULL
ORDER BY dataset, split, rmse_ev_atom, model;
