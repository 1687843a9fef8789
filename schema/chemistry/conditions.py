"""What values refer to: the standard temperature for measurements, and one source's scale for DFT."""

from typing import Any

STANDARD_K = 298.15
STANDARD_WITHIN_K = 25  # over this, a solid's formation enthalpy moves by about 1 meV/atom
LOWEST_K, HIGHEST_K = 298, 3000  # the range of the thermal tables
ZERO_CELSIUS_K = 273.15

# The elements that have a choice of reference state. The others are in their stable state at 298.15 K and 1 bar.
REFERENCE_STATES = {"P": "white phosphorus", "S": "orthorhombic sulfur", "Sn": "white tin", "C": "graphite"}
RED_PHOSPHORUS_KJ_MOL = -17.46  # form V, from white (JANAF)

# Where DFT sources differ, this one sets the scale, since its corrections are fitted to experiment.
REFERENCE_DFT = "mp"


def is_off_standard(kelvin: Any) -> Any:
    """For a number or a column. A value that states no temperature (NaN) counts as standard."""
    return abs(kelvin - STANDARD_K) > STANDARD_WITHIN_K
