"""The analyses of Mao et al., ACS Omega 6, 14533 (2021), repeated on stand-in rows."""
