"""Prints a table as the manual has it."""


def show(title: str, rows: list[list[str]]) -> None:
    lines = [rows[0], [":--"] + ["--:"] * (len(rows[0]) - 1), *rows[1:]]
    print(f"\n## {title}\n", *(f"| {' | '.join(line)} |" for line in lines), sep="\n", flush=True)
