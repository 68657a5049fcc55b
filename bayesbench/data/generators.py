"""Datasets that rules define exactly."""

import itertools
from collections.abc import Iterable, Sequence

import numpy as np

from bayesbench.config.datasets import DatasetEntry
from bayesbench.data.raw_table import Column, RawTable
from bayesbench.errors import BayesbenchError
from bayesbench.support.seeds import frozen_stream

DEFAULT_ROWS = 1000
_OPTIONS = {
    "tic-tac-toe": (),
    "balance-scale": (),
    "led": ("rows", "copies", "noise", "irrelevant"),
    "waveform": ("rows", "copies", "irrelevant"),
    "poker-hand": ("rows", "copies"),
}
_LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
# Top, upper left, upper right, middle, lower left, lower right, bottom.
_SEGMENTS = "1110111 0010010 1011101 1011011 0111010 1101011 1101111 1010010 1111111 1111011"


def generate(entry: DatasetEntry, seed: int, copy: int) -> RawTable:
    kind = str(entry.generator)
    for key in _OPTIONS["led"]:
        if getattr(entry, key) is not None and key not in _OPTIONS[kind]:
            raise BayesbenchError(f"the generator {kind} takes no `{key}`. Remove the key.")
    rows, irrelevant = entry.rows or DEFAULT_ROWS, entry.irrelevant or 0
    stream = frozen_stream(
        "generator", kind, seed if entry.seed is None else entry.seed, rows, copy
    )
    match kind:
        case "tic-tac-toe":
            columns = _tic_tac_toe()
        case "balance-scale":
            columns = _balance_scale()
        case "led":
            columns = _led(stream, rows, 0.1 if entry.noise is None else entry.noise, irrelevant)
        case "waveform":
            columns = _waveform(stream, rows, irrelevant)
        case _:
            columns = _poker_hand(stream, rows)
    return RawTable(kind, columns)


def _nominal(name: str, codes: Sequence[int] | np.ndarray, labels: Iterable[object]) -> Column:
    return Column(name, np.asarray(codes, dtype=np.int16), tuple(map(str, labels)))


def _tic_tac_toe() -> list[Column]:
    """Return every final board when x moves first: wins of x, wins of o, then draws."""
    finals: dict[str, list[tuple[str, ...]]] = {"x": [], "o": [], "": []}
    for board in itertools.product("xob", repeat=9):
        winners = "".join(
            {board[a] for a, b, c in _LINES if board[a] == board[b] == board[c] != "b"}
        )
        lead = board.count("x") - board.count("o")
        if (winners, lead) in (("x", 1), ("o", 0)) or (
            not winners and lead == 1 and "b" not in board
        ):
            finals[winners].append(board)
    boards = [board for group in finals.values() for board in group]
    squares = itertools.product(("top", "middle", "bottom"), ("left", "middle", "right"))
    columns = [
        _nominal(f"{row}-{side}-square", ["box".index(board[i]) for board in boards], "box")
        for i, (row, side) in enumerate(squares)
    ]
    won = np.arange(len(boards)) < len(finals["x"])
    return [*columns, _nominal("Class", won, ("negative", "positive"))]


def _balance_scale() -> list[Column]:
    values = np.array(list(itertools.product(range(1, 6), repeat=4)), dtype=float).T
    names = ("left-weight", "left-distance", "right-weight", "right-distance")
    tilt = np.sign(values[2] * values[3] - values[0] * values[1]).astype(int)
    return [*map(Column, names, values), _nominal("class", tilt + 1, "LBR")]


def _led(stream: np.random.RandomState, rows: int, noise: float, irrelevant: int) -> list[Column]:
    """Draw digits whose segments flip at random (Breiman, Friedman, Olshen and Stone, 1984)."""
    digits = stream.randint(10, size=rows, dtype=np.int32)
    lit = np.array([[bit == "1" for bit in digit] for digit in _SEGMENTS.split()])
    columns = [
        _nominal(f"segment{i + 1}", lit[digits, i] ^ (stream.random_sample(rows) < noise), "01")
        for i in range(7)
    ]
    for i in range(irrelevant):
        columns.append(_nominal(f"irrelevant{i + 1}", stream.random_sample(rows) < 0.5, "01"))
    return [*columns, _nominal("class", digits, range(10))]


def _waveform(stream: np.random.RandomState, rows: int, irrelevant: int) -> list[Column]:
    """Draw noisy mixes of two of three triangles (Breiman, Friedman, Olshen and Stone, 1984)."""
    classes = stream.randint(3, size=rows, dtype=np.int32)
    share = stream.random_sample(rows)
    first, second = np.array([7, 7, 15])[classes], np.array([15, 11, 11])[classes]
    columns = []
    for t in range(1, 22 + irrelevant):
        wave = share * np.maximum(6 - abs(t - first), 0)
        wave += (1 - share) * np.maximum(6 - abs(t - second), 0)
        # Two decimals, as in the published samples; this also hides last-bit differences in libm.
        columns.append(Column(f"x{t}", np.round(wave + stream.standard_normal(rows), 2)))
    return [*columns, _nominal("class", classes, range(3))]


def _poker_hand(stream: np.random.RandomState, rows: int) -> list[Column]:
    cards = np.empty((rows, 5), dtype=np.int32)
    waiting = np.arange(rows)
    while len(waiting):  # deal again the hands that hold a card twice
        cards[waiting] = stream.randint(52, size=(len(waiting), 5), dtype=np.int32)
        waiting = waiting[(np.diff(np.sort(cards[waiting]), axis=1) == 0).any(axis=1)]
    suits, ranks = np.divmod(cards, 13)
    columns = []
    for i in range(5):
        columns.append(_nominal(f"S{i + 1}", suits[:, i], range(1, 5)))
        # Nominal, since one card says so little about the class that MDL would erase it.
        columns.append(_nominal(f"C{i + 1}", ranks[:, i], range(1, 14)))
    return [*columns, _nominal("class", poker_class(suits, ranks), range(10))]


def poker_class(suits: np.ndarray, ranks: np.ndarray) -> np.ndarray:
    """Return each hand's class, 0 (nothing) to 9 (royal flush). The ace, rank 0, is low or high."""
    ranks = np.sort(ranks, axis=1)
    pairs = sum(ranks[:, i] == ranks[:, j] for i, j in itertools.combinations(range(5), 2))
    flush = (suits == suits[:, :1]).all(axis=1)
    ace_high = (ranks == (0, 9, 10, 11, 12)).all(axis=1)
    straight = ace_high | ((pairs == 0) & (ranks[:, 4] - ranks[:, 0] == 4))
    best_first = [flush & ace_high, flush & straight, pairs == 6, pairs == 4, flush, straight]
    return np.select(best_first, [9, 8, 7, 6, 5, 4], default=pairs)
