-- Where experiment and DFT disagree most. Set source to see one source, such as your lab file, in place of all.
SET VARIABLE source = 'recommended';
SET VARIABLE dft = 'mp';
SET VARIABLE top = 20;

WITH measured AS (
    SELECT formula, formation_energy_ev_atom, sources FROM recommended WHERE getvariable('source') = 'recommended'
    UNION ALL
    SELECT formula, formation_energy_ev_atom, source FROM measurements WHERE source = getvariable('source')
)
SELECT formula, name, formation_energy_ev_atom AS measured_ev_atom, dft_ev_atom,
       dft_ev_atom - formation_energy_ev_atom AS difference_ev_atom, sources
FROM measured JOIN dft_matches USING (formula) JOIN compounds USING (formula)
WHERE dft_matches.source = getvariable('dft')
ORDER BY abs(difference_ev_atom) DESC, formula
LIMIT getvariable('top');
