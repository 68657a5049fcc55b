"""The command line. Each command imports what it needs only when it runs."""

import io
import signal
import sys
import threading
from typing import Any

import click

from bayesbench import __version__
from bayesbench.cli.challenge import challenge
from bayesbench.cli.compare import compare
from bayesbench.cli.datasets import datasets
from bayesbench.cli.diagnose import diagnose
from bayesbench.cli.init import init
from bayesbench.cli.learners import learners
from bayesbench.cli.pack import pack
from bayesbench.cli.replicate import replicate
from bayesbench.cli.report import report
from bayesbench.cli.run import run
from bayesbench.cli.schema import schema
from bayesbench.cli.verify import verify
from bayesbench.errors import BayesbenchError


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):  # a name may not fit the locale
                stream.reconfigure(errors="backslashreplace")
        if threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            return super().invoke(context)
        except BayesbenchError as error:
            click.echo(f"Error: {error}", err=True)
        except BrokenPipeError:
            raise  # click ends quietly on this
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            click.echo(
                f"Error: {where}{error.strerror or error}. Fix that and try again.", err=True
            )
        except KeyboardInterrupt:
            resumes = context.invoked_subcommand not in ("pack", "verify")
            kept = " What was done is kept: run the same command to resume." * resumes
            click.echo(f"\nStopped.{kept}", err=True)
            context.exit(130)
        context.exit(2)


@click.group(
    cls=_Commands,
    commands=[
        challenge,
        compare,
        datasets,
        diagnose,
        init,
        learners,
        pack,
        replicate,
        report,
        run,
        schema,
        verify,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="bayesbench")
def main() -> None:
    """Compare classifiers as the field's papers do, from one YAML file.

    Start with `bayesbench init`, then `bayesbench run study.yaml`.
    """
