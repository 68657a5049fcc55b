"""A paper's printed numbers and claims, and the verdict on them."""
