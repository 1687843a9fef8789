"""A versioned database of formation energies."""
