-- How many rows of each source were refused, and why, with an example.

SELECT source, regexp_replace(reason, ':.*', '') AS cause, count(*) AS n,
       arg_min(raw, (source_part, source_row)) AS example
FROM rejected
GROUP BY ALL
ORDER BY source, n DESC, cause;
