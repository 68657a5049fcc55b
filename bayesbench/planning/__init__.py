"""From a config to keyed jobs, without importing numba or scikit-learn."""
