"""The commands, flags and config keys are those that the docs show."""

import re
from pathlib import Path

import click

from bayesbench.cli import main
from bayesbench.config.schema import json_schema

ROOT = Path(__file__).parents[1]
DOCS = "\n".join(f.read_text("utf-8") for f in [ROOT / "README.md", *ROOT.glob("docs/*.md")])
CODE = re.findall(r"(?s)```.*?```|`[^`]+`", DOCS)
WORDS = set(re.findall(r"[\w-]+", " ".join(CODE)))


def flags_by_command(command=main, path="bayesbench"):
    options = [p for p in command.params if isinstance(p, click.Option) and not p.hidden]
    found = {path: {name for p in options for name in p.opts + p.secondary_opts}}
    for name in command.list_commands(None) if isinstance(command, click.Group) else ():
        found |= flags_by_command(command.get_command(None, name), f"{path} {name}")
    return found


def keys_of(schema):
    if isinstance(schema, dict):
        yield from schema.get("properties", ())
        schema = list(schema.values())
    for part in schema if isinstance(schema, list) else ():
        yield from keys_of(part)


def test_each_command_line_in_the_docs_names_a_command_and_its_flags():
    offered = flags_by_command()
    lines = re.findall(r"(?m)(?:^|`|\$ )(bayesbench [a-z][^`\n#|]*)", "\n".join(CODE))
    assert len(lines) > 30
    for line in lines:
        command = max((path for path in offered if f"{line} ".startswith(f"{path} ")), key=len)
        assert command != "bayesbench", line
        assert set(re.findall(r" (--[\w-]+)", line)) <= offered[command] | {"--help"}, line


def test_each_command_is_in_the_docs_and_each_flag_of_the_docs_exists():
    offered = flags_by_command()
    assert [path for path in offered if path not in DOCS] == []
    shown = set(re.findall(r"`(--[a-z][\w-]+)", DOCS)) - {"--help"}
    assert len(shown) > 20 and shown - set().union(*offered.values()) == set()


def test_each_config_key_is_in_the_docs_and_each_key_of_their_tables_exists():
    keys = set(keys_of(json_schema()))
    assert keys - WORDS == set()
    pages = [
        ROOT / "docs" / f"{page}.md" for page in ("config", "preprocessing", "protocols", "reports")
    ]
    of_studies = "\n".join(page.read_text("utf-8") for page in pages)
    rows = "\n".join(re.findall(r"(?m)^\| Keys? \|.*\n((?:\|.*\n)+)", of_studies))
    shown = set(re.findall(r"`(\w+)`", " ".join(re.findall(r"(?m)^\|[^|]*", rows))))
    assert len(shown) > 20 and shown - keys == set()
