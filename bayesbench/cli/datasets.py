"""bayesbench datasets"""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import click

from bayesbench.errors import BayesbenchError, Unavailable, some

if TYPE_CHECKING:
    from bayesbench.data.catalog import Listing
    from bayesbench.data.dataset import Dataset
    from bayesbench.data.raw_table import Column
    from bayesbench.data.remote.network import Downloader

_OFFLINE = click.option("--offline", is_flag=True, help="Download nothing.")


@click.group()
def datasets() -> None:
    """The catalog of datasets, and the local copies."""


@datasets.command("list")
def list_datasets() -> None:
    """Every name, with its shape and where a copy is at hand."""
    from bayesbench.cli.terminal import print_table
    from bayesbench.data.catalog import catalog
    from bayesbench.data.listed import copy_at_hand

    rows = []
    for name, listing in catalog().items():
        copy = copy_at_hand(listing.base())
        shape = (f"{size:,}" for size in (listing.rows, listing.attributes, listing.classes))
        variant_of = listing.recipe.get("dataset", "")
        way = "by hand" if listing.base().by_hand else "to download"
        rows.append([name, *shape, copy.place if copy else way, variant_of])
    print_table(
        "", ["Name", "Rows", "Attributes", "Classes", "Copy", "Variant of"], rows, (1, 2, 3)
    )


@datasets.command()
@click.argument("source", metavar="NAME_OR_FILE")
@click.option("--target", metavar="COLUMN", help="The class column.")
@click.option(
    "--set", "settings", multiple=True, metavar="KEY=VALUE", help="A config's key, as drop=[id]."
)
@_OFFLINE
def show(source: str, target: str | None, settings: tuple[str, ...], offline: bool) -> None:
    """How each column of a dataset or a file is read."""
    from bayesbench.data.catalog import catalog
    from bayesbench.data.load import load_single
    from bayesbench.support.documents import read_text

    keys = {"target": target}
    for setting in settings:
        key, _, value = setting.partition("=")
        keys[key.strip()] = value if len(value) == 1 else read_text(value or "~", "--set")[0]
    if listing := catalog().get(source):
        describe_listing(listing)
    # Looking at a listing is no reason to download it.
    with _network(offline or listing is not None) as network:
        try:
            describe_dataset(load_single(source, keys, network, "datasets"))
        except Unavailable:
            if listing is None:
                raise
            cure = listing.base().by_hand or f"`bayesbench datasets fetch {source}` gets one."
            click.echo(f"No copy is at hand. {cure}")


@datasets.command()
@click.argument("names", nargs=-1, metavar="[NAME_OR_CONFIG]...")
@click.option("--all", "everything", is_flag=True, help="All that can be downloaded.")
@_OFFLINE
def fetch(names: tuple[str, ...], everything: bool, offline: bool) -> None:
    """Download datasets, or those of a config, for use without a network."""
    from bayesbench.data.catalog import catalog

    if not names and not everything:
        raise click.UsageError("Name some datasets or configs, or pass --all.")
    served = [name for name, each in catalog().items() if everything and not each.base().by_hand]
    with _network(offline) as network:
        _try_each(_loaders([*names, *served], network), strict=False)


@datasets.command()
@click.argument("names", nargs=-1, metavar="[NAME_OR_CONFIG]...")
def verify(names: tuple[str, ...]) -> None:
    """Check local copies against the catalog's shapes and fingerprints; by default, all."""
    from bayesbench.data.catalog import catalog
    from bayesbench.data.listed import copy_at_hand, has_damaged_copy

    at_hand = [
        name
        for name, listing in catalog().items()
        if not names and not listing.recipe and (copy_at_hand(listing) or has_damaged_copy(listing))
    ]
    with _network(offline=True) as network:
        _try_each(_loaders([*names, *at_hand], network), strict=True)


def _network(offline: bool) -> "Downloader":
    from bayesbench.data.remote.network import Downloader
    from bayesbench.support.console import message_console

    return Downloader(message_console(), offline)


def _loaders(names: list[str], network: "Downloader") -> dict[str, Callable[[], "Dataset"]]:
    from bayesbench.config.datasets import DatasetEntry
    from bayesbench.config.study import load_config
    from bayesbench.data.load import check_entry, load, load_single
    from bayesbench.planning.selection import requests_of

    loaders: dict[str, Callable[[], Dataset]] = {}
    for name in names:
        if name.lower().endswith((".yaml", ".yml")):
            config = load_config(name)
            for each in (config, *config.variants.values()):
                loaders |= {r.name: partial(load, r, network) for r in requests_of(each, network)}
        else:
            for part in name.split(","):
                check_entry(DatasetEntry.model_validate(part))
                loaders[part] = partial(load_single, part, {}, network, "datasets")
    return loaders


def _try_each(loaders: dict[str, Callable[[], "Dataset"]], strict: bool) -> None:
    from bayesbench.data.listed import DIFFERS

    errors = 0
    for name, loader in loaders.items():
        try:
            dataset = loader()
        except BayesbenchError as error:
            errors += 1
            click.echo(f"{name}: {error}", err=True)
            continue
        differing = [note for note in dataset.notes if DIFFERS in note]
        errors += strict and bool(differing)
        click.echo(f"{name}: {differing[0] if differing else f'ok, {len(dataset):,} rows'}")
    if errors:
        click.echo(f"{errors} of {len(loaders)} datasets are missing or not as listed.", err=True)
        raise SystemExit(1)


def describe_listing(listing: "Listing") -> None:
    from bayesbench.data.listed import remote_sources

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


def describe_dataset(dataset: "Dataset") -> None:
    from bayesbench.cli.terminal import print_table
    from bayesbench.data.readers.objects import read_dataset

    *columns, target = read_dataset(dataset, dataset.name).columns
    rows = []
    for column in columns:
        kind = "numeric" if column.labels is None else "nominal"
        kind += f" ({column.reading})" if column.reading else ""
        rows.append([column.name, kind, f"{column.is_missing.sum():,}", _values(column)])
    rows.append([target.name, "class", "0", _values(target)])
    kept = {row[0] for row in rows}
    rows += [[name, why, "", ""] for name, why in dataset.readings.items() if name not in kept]
    title = f"{len(dataset):,} rows, {len(columns)} attributes, {len(dataset.classes)} classes"
    print_table(title, ["Column", "Read as", "Missing", "Values"], rows, (2,))
    click.echo(f"Fingerprint: {dataset.fingerprint}")
    for note in dataset.notes:
        click.echo(f"Note: {note}", err=True)


def _values(column: "Column") -> str:
    import numpy as np

    known = column.values[~column.is_missing]
    if column.labels is None:
        return f"{known.min():g} to {known.max():g}, mean {known.mean():.5g}" if len(known) else ""
    counts = np.bincount(known, minlength=len(column.labels))
    pairs = zip(column.labels, counts, strict=True)
    return some([f"{' '.join(label.split())[:24]} ({count:,})" for label, count in pairs], 6)
