"""Progress and messages go to standard error, and names in them are never markup."""

from rich.console import Console


def message_console(quiet: bool = False) -> Console:
    return Console(
        stderr=True, quiet=quiet, markup=False, emoji=False, highlight=False, soft_wrap=True
    )
