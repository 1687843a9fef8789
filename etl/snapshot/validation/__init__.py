"""The table checks that a snapshot must pass."""
