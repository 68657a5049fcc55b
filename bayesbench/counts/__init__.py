"""Counts, smoothed tables, mutual information and spanning trees."""
