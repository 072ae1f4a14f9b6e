"""Judge models and remedies on rows that played no part in making them. Start at `experiment`."""
