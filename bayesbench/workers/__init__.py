"""Runs jobs: what a worker does with one, and the supervised processes that do it."""
