"""File formats. Each reader gives a raw table."""
