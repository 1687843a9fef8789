"""The tables that hold the analyses of Mao et al. 2021."""
