"""Small studies, run in this process for speed or through the real command."""

import subprocess
import sys
import tempfile
import textwrap
import time
import traceback
from contextlib import contextmanager
from pathlib import Path

import psutil
from click.testing import CliRunner

from bayesbench.cli import main
from bayesbench.errors import describe_error
from bayesbench.experiment.runner import Runner
from bayesbench.experiment.workflow import PlannedStudy
from bayesbench.metrics.table import TIMES
from bayesbench.planning.selection import Selection
from bayesbench.workers.executor import Failed, Finished
from bayesbench.workers.job import with_later
from bayesbench.workers.worker import Worker

SMALL = {
    "datasets": ["sklearn-iris", "tic-tac-toe"],
    "learners": ["NB", "AODE"],
    "protocol": {"folds": 3},
    "report": [],
}


class InProcess:
    """An executor that remembers its jobs."""

    def __init__(self):
        self.jobs = []

    def run(self, batches, data_folder):
        worker = Worker(data_folder, lambda waiting: None)
        for job, later in (each for batch in batches for each in with_later(batch)):
            self.jobs.append(job)
            try:
                yield [Finished(job, *worker.run(job, later))]
            except Exception as error:
                yield [Failed(job, describe_error(error), traceback.format_exc())]

    def close(self):
        pass


@contextmanager
def planned(config, out, executor=None, **selection):
    """A study that is ready to run, by default in this process."""
    with Runner(executor=executor or InProcess()) as runner:
        yield PlannedStudy(config, out and Path(out), Selection(**selection), runner)


def run(config, out, **selection):
    """The results, with the jobs that were run as `jobs`."""
    executor = InProcess()
    with planned(config, out, executor, **selection) as study:
        results = study.run()
    results.jobs = executor.jobs
    return results


def scores(results):
    """{(dataset, learner, metric): value}, without the times."""
    rows = results.summary[~results.summary.metric.isin(TIMES)]
    return {(row.dataset, row.learner, row.metric): row.value for row in rows.itertuples()}


def errors_of_predictions(results):
    """The zero-one losses, in the form of `scores`."""
    return {
        (dataset, learner, "zero_one_loss"): (rows.truth != rows.predicted).sum() / len(rows)
        for dataset in results.facts.dataset_names
        for learner, rows in results.predictions(dataset).groupby("learner")
    }


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
    return path


def bayesbench(*arguments):
    """The command, in this process."""
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def start(*arguments, cwd, **options):
    """The command, left running."""
    line = [sys.executable, "-m", "bayesbench", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return psutil.Popen(line, cwd=cwd, encoding="utf-8", **pipes, **options)


def wait_until(condition, patience=150):
    ends = time.monotonic() + patience
    while not condition():
        assert time.monotonic() < ends, "it never happened"
        time.sleep(0.02)


def command(*arguments, cwd=None, **options):
    return subprocess.run(
        [sys.executable, "-m", "bayesbench", *map(str, arguments)],
        cwd=cwd or tempfile.gettempdir(),
        capture_output=True,
        encoding="utf-8",
        timeout=300,
        **options,
    )
