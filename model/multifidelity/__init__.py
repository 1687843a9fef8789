"""A network trained on DFT energies, and a Gaussian process that corrects it to experiment."""
