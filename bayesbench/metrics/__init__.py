"""The metrics of one split, and how they combine over splits."""
