"""The caveats that code reads as well as people. Versions store them, so their words must not change."""

AS_LIQUID, AS_GAS = "as measured for the liquid", "as measured for the gas"  # the row is not of a solid
