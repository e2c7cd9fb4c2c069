"""Time, units, categories and incomplete rows, for any estimator."""
