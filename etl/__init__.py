"""From sources to the snapshot, and from the snapshot to the database."""
