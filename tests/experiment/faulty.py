"""Learners for the tests of faults. They run in real workers, and import little."""

import os
import re
import signal
import subprocess
import sys
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

import numpy as np


def is_there(signal_file):
    """Look in a way that is not recorded, since a test's signal is no input of the learner."""
    return os.path.lexists(signal_file)


def take_turn(gate):
    """Only one process can create a file, so two that arrive together get different turns."""
    for turn in count(1):
        with suppress(FileExistsError):
            Path(gate, f"turn-{turn}").touch(exist_ok=False)
            return turn


class Guesses:
    """Its predictions depend on the split and on the seed, so that a mixed-up job would show."""

    def __init__(self, random_state=None, gate=None, after=0):
        self.random_state, self.gate, self.after = random_state, gate, after

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        if self.gate and not is_there(Path(self.gate, "open")):
            with Path(self.gate, "arrivals").open("a") as log:
                print(os.getpid(), file=log)
            is_late = take_turn(self.gate) > self.after
            while is_late and not is_there(Path(self.gate, "open")):
                time.sleep(0.05)
        return self

    def predict_proba(self, X):
        return np.random.RandomState(self.random_state).dirichlet([1] * len(self.classes_), len(X))


class Raises(Guesses):
    def fit(self, X, y):
        raise RuntimeError("no luck")


class Exits(Guesses):
    def fit(self, X, y):
        raise SystemExit(0)


class Invalid(Guesses):
    def predict_proba(self, X):
        return super().predict_proba(X) * np.nan


class FailsOnce(Guesses):
    def fit(self, X, y):
        if len(y) % 2 and not is_there("mended"):
            raise RuntimeError("an odd split")
        return super().fit(X, y)


class Dies(Guesses):
    def fit(self, X, y):
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(600)


class Hangs(Guesses):
    def fit(self, X, y):
        time.sleep(600)


class Hogs(Guesses):
    def fit(self, X, y):
        self.hoard = np.ones(100_000_000)
        time.sleep(600)


class Stubborn(Guesses):
    """Starts a process of its own, then holds the interpreter's lock in C code."""

    def fit(self, X, y):
        self.helper = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
        Path("started").touch()
        re.match(r"(a+)+$", "a" * 60 + "b")


class Prints(Guesses):
    def fit(self, X, y):
        print("noise from Python")
        os.write(1, b"noise from C\n")
        return super().fit(X, y)
