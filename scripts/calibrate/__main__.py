"""Prints the error rates of the verdicts, from planted papers. Its studies resume."""

from scripts.calibrate import verdicts
from scripts.markdown import show

if __name__ == "__main__":
    show("The share that the verdicts flag", verdicts.error_rates())
