"""Features, datasets, splits, estimators and stability."""
