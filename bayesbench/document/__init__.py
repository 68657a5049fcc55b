"""YAML that keeps its line numbers, and the sections that are validated from it."""
