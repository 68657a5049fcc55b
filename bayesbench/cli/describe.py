"""What `datasets show` prints."""

import click
import numpy as np

from bayesbench.cli.terminal import print_table
from bayesbench.data.catalog import Listing
from bayesbench.data.dataset import Dataset
from bayesbench.data.listed import remote_sources
from bayesbench.data.raw_table import Column


def describe_listing(listing: Listing) -> None:
    base = listing.base()
    facts = {
        "Listed": f"{listing.rows:,} rows, {listing.attributes} attributes, "
        f"{listing.classes} classes that occur",
        "About": " ".join(dict.fromkeys([listing.about, base.about])).strip(),
        "Recipe": ", ".join(f"{key}: {value}" for key, value in listing.recipe.items()),
        "Credit": base.credit,
        "Sources": "; ".join(source.title for source, _ in remote_sources(base)),
    }
    for heading, text in facts.items():
        if text:
            click.echo(f"{heading}: {text}")
    click.echo()


def describe_dataset(dataset: Dataset) -> None:
    table = dataset._table
    parts = zip(table.schema.names, table.columns(), table.schema.labels, strict=True)
    columns = [
        Column(name, values, None if labels is None else tuple(map(str, labels)))
        for name, values, labels in parts
    ]
    rows = []
    for column in columns:
        kind = "numeric" if column.labels is None else "nominal"
        reading = dataset._readings.get(column.name)
        missing = f"{column.is_missing.sum():,}"
        rows.append(
            [column.name, f"{kind} ({reading})" if reading else kind, missing, _values(column)]
        )
    target = Column(dataset.target, dataset._y, dataset.classes)
    rows.append([target.name, "class", "0", _values(target)])
    kept = {row[0] for row in rows}
    rows += [[name, why, "", ""] for name, why in dataset._readings.items() if name not in kept]
    title = f"{len(dataset):,} rows, {len(columns)} attributes, {len(dataset.classes)} classes"
    print_table(title, ["Column", "Read as", "Missing", "Values"], rows, (2,))
    click.echo(f"Fingerprint: {dataset.fingerprint}")
    for note in dataset.notes:
        click.echo(f"Note: {note}", err=True)


def _values(column: Column) -> str:
    known = column.values[~column.is_missing]
    if column.labels is None:
        return f"{known.min():g} to {known.max():g}, mean {known.mean():.5g}" if len(known) else ""
    counts = np.bincount(known, minlength=len(column.labels))
    pairs = zip(column.labels[:6], counts, strict=False)
    shown = ", ".join(f"{' '.join(label.split())[:24]} ({count:,})" for label, count in pairs)
    return shown + (f" and {len(counts) - 6:,} more" if len(counts) > 6 else "")
