"""From a snapshot and its results to the database."""
