"""Plumbing that every layer uses: files, text, YAML, seeds and compiled kernels."""
