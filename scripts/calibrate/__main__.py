"""`make calibrate`: the error rates of the verdicts and of `diagnose`, from planted papers."""

import sys

from scripts.calibrate import conclusions, diagnoses, verdicts
from scripts.markdown import show


def main(parts: list[str]) -> None:
    known = ["verdicts", "conclusions", "diagnoses"]
    if unknown := set(parts) - set(known):
        sys.exit(f"There is no part '{unknown.pop()}'. Choose from: {', '.join(known)}.")
    parts = parts or known
    if "verdicts" in parts:
        show("The share that the verdicts flag", verdicts.error_rates())
    if "conclusions" in parts:
        show("Verdicts on true and false conclusions", conclusions.error_rates())
    if "diagnoses" in parts:
        findings = diagnoses.diagnose_all()
        show("Diagnoses of protocols within the search", diagnoses.within_the_search(findings))
        show("Diagnoses of protocols outside it", diagnoses.outside_the_search(findings))


if __name__ == "__main__":
    main(sys.argv[1:])
