-- How far each DFT source is from experiment, by the compound's most electronegative element.
SET VARIABLE min_compounds = 20;

SELECT regexp_extract(formula, '([A-Z][a-z]?)\d*$', 1) AS anion, dft_matches.source, count(*) AS n,
       avg(dft_ev_atom - formation_energy_ev_atom) AS bias_ev_atom,
       avg(abs(dft_ev_atom - formation_energy_ev_atom)) AS mae_ev_atom
FROM recommended JOIN dft_matches USING (formula)
GROUP BY ALL HAVING n >= getvariable('min_compounds')
ORDER BY anion, dft_matches.source;
