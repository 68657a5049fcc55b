"""Finds, identifies and loads the code that a config names."""
