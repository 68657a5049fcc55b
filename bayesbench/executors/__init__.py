"""Runs jobs on this machine or on a dask cluster."""
