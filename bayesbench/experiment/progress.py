"""Shows the time left: as a bar in a terminal, one line in a notebook, or else plain lines."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median_high

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from bayesbench.planning.schedule import Schedule
from bayesbench.workers.job import Job, Task

_LINE_EVERY, _REWRITE_EVERY = 15.0, 1.0  # seconds


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    minutes = round(seconds / 60)
    return f"{minutes} min" if minutes < 90 else f"{minutes // 60} h {minutes % 60} min"


class Forecast:
    """Corrects the estimated costs by the times measured so far."""

    def __init__(self, schedule: Schedule, workers: int) -> None:
        self._schedule, self._workers = schedule, workers
        self._left: dict[Task, float] = defaultdict(float)
        for job, cost in schedule.costs.items():
            self._left[job.task] += cost
        self._estimated: dict[Task, float] = defaultdict(float)
        self._measured: dict[Task, float] = defaultdict(float)
        self.counts: Counter[str] = Counter()
        self.current = ""
        self.compiling: set[Job] = set()

    def start(self, job: Job) -> None:
        result = self._schedule.results[job.task]
        self.current = f"{result.learner.name} on {result.planned.dataset.name}"

    def end(self, job: Job, seconds: float | None) -> None:
        self.compiling.discard(job)
        cost = self._schedule.costs[job]
        self._left[job.task] -= cost
        self.counts["failed" if seconds is None else "done"] += 1
        if seconds is not None:
            self._estimated[job.task] += cost
            self._measured[job.task] += seconds

    def seconds_left(self) -> float:
        factors = {task: self._measured[task] / cost for task, cost in self._estimated.items()}
        # A task that has not begun goes by its learner's others, but not by one odd dataset.
        of_learner: dict[object, list[float]] = defaultdict(lambda: [1.0])
        for task, factor in factors.items():
            of_learner[task.learner].append(factor)
        usual = {learner: median_high(found) for learner, found in of_learner.items()}
        total = sum(
            cost * factors.get(task, usual.get(task.learner, 1.0))
            for task, cost in self._left.items()
        )
        return max(total, 0.0) / self._workers

    def tally(self) -> str:
        failed = f", {self.counts['failed']:,} failed" if self.counts["failed"] else ""
        return f"{self.counts.total():,}/{len(self._schedule.costs):,} jobs{failed}"

    def summary(self) -> str:
        if self.compiling:  # nothing tells how long that will take
            return f"{self.tally()}, compiling (once per machine)"
        return f"{self.tally()}, about {duration(self.seconds_left())} left"


class Display:
    def __init__(self, console: Console, forecast: Forecast, bar: Progress | None) -> None:
        self._console, self._forecast, self._bar = console, forecast, bar
        self._began = self._shown = time.monotonic()
        self._has_said_compiling = False
        if bar:
            self._task = bar.add_task(forecast.summary(), total=1.0)

    def refresh(self) -> None:
        now, forecast = time.monotonic(), self._forecast
        is_news = bool(forecast.compiling) and not self._has_said_compiling
        if now - self._shown < (0.25 if self._bar else _LINE_EVERY) and not is_news:
            return
        self._has_said_compiling |= is_news
        self._shown, elapsed = now, now - self._began
        text = f"{forecast.summary()}  {forecast.current}"
        if self._bar:
            share = elapsed / (elapsed + forecast.seconds_left())
            self._bar.update(self._task, completed=share, description=text)
        else:
            self._console.print(text)


class NotebookDisplay(Display):
    """Rewrites one line. In a notebook, rich's own bar would need ipywidgets."""

    _width = 0

    def refresh(self) -> None:
        if time.monotonic() - self._shown >= _REWRITE_EVERY:
            self._shown = time.monotonic()
            self.show(f"{self._forecast.summary()}  {self._forecast.current}")

    def show(self, text: str, end: str = "") -> None:
        self._width = max(self._width, len(text))
        print(f"\r{text:{self._width}}", end=end, file=self._console.file, flush=True)


@contextmanager
def show_progress(console: Console, forecast: Forecast) -> Iterator[Display]:
    if console.is_jupyter and not console.quiet:
        line = NotebookDisplay(console, forecast, None)
        line.show(forecast.summary())
        try:
            yield line
        finally:
            line.show(forecast.tally(), end="\n")
        return
    if not console.is_terminal or console.quiet:
        yield Display(console, forecast, None)
        return
    columns = BarColumn(24), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=console, transient=True) as bar:
        yield Display(console, forecast, bar)
