"""From the ingested sources to a validated snapshot."""
