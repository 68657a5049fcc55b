"""Pickles of release 0.1.0 name this module. `learners._format_0` converts what they hold."""


class SparseFamily:
    """The counts of a large table, as that release kept them."""
