"""Pickles of release 0.1.0 name this module. `learners._format_0` converts what they hold."""


class Committee:
    """The probability tables of some networks, as that release kept them."""
