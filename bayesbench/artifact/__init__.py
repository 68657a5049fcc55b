"""Packs results with what made them, and runs them again to see that they agree."""
