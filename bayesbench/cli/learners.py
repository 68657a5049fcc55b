"""bayesbench learners"""

import click


@click.command()
@click.argument("names", nargs=-1, metavar="[NAME]...")
def learners(names: tuple[str, ...]) -> None:
    """List the learners, with their parameters and citations. Name some for the details."""
    import inspect
    from importlib.util import find_spec

    import bayesbench
    from bayesbench.learners.registry import SPECS

    models = {name: bayesbench.make_learner(name) for name in names or SPECS}
    for name, model in models.items():
        spec, defaults = SPECS[name], model.get_params()
        click.echo(f"{click.style(name, bold=True)}: {spec.summary}\n  {spec.citation}")
        if spec.library and not find_spec(spec.library):
            click.echo(f"  It needs `pip install {spec.library}`.")
        if names:
            click.echo(f"\n{inspect.getdoc(type(model))}\n")
        else:
            shown = ", ".join(f"{key}={_as_yaml(value)}" for key, value in defaults.items())
            click.echo(click.wrap_text(shown, 100, "  ", "  ") + "\n")
    if not names:
        click.echo('Name any other classifier as "module:Class" or "file.py:Class".')


def _as_yaml(value: object) -> str:
    if isinstance(value, tuple):
        return str(list(value))
    return (
        "null" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
    )
