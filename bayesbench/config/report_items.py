"""The table of report items. A new item is a class of keys, a builder and a row here."""

from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, Union

from pydantic import Discriminator, Field, Tag

from bayesbench.config import report
from bayesbench.config.report import Item


class ItemKind(NamedTuple):
    keys: type[Item]
    # In bayesbench.report.items. It is named, not imported, since planning must not load plotting.
    builder: str
    uses_direction: bool = True  # of its metrics, to say what is better


_USERS = "file.py:Name"
ITEMS = {
    "table": ItemKind(report.ScoreTable, "score_table:score_table"),
    "datasets": ItemKind(report.Item, "dataset_table:dataset_table", False),
    "win_draw_loss": ItemKind(report.WinDrawLoss, "win_draw_loss:win_draw_loss"),
    "ratios": ItemKind(report.Ratios, "ratios:ratios"),
    "friedman": ItemKind(report.RankTest, "rank_tests:friedman_table"),
    "wilcoxon": ItemKind(report.Wilcoxon, "rank_tests:wilcoxon_table"),
    "leaderboard": ItemKind(report.Leaderboard, "leaderboard:leaderboard"),
    "bayesian": ItemKind(report.Bayesian, "bayesian:bayesian"),
    "effect_size": ItemKind(report.EffectSize, "effect_size:effect_size"),
    "mcnemar": ItemKind(report.McNemar, "mcnemar:mcnemar_table", False),
    "confusion": ItemKind(report.PredictionsItem, "confusion:confusion", False),
    "reliability": ItemKind(report.Reliability, "reliability:reliability", False),
    "sensitivity": ItemKind(report.Sensitivity, "sensitivity:sensitivity"),
    "critical_difference": ItemKind(report.RankTest, "critical_difference:critical_difference"),
    "goal_difference": ItemKind(report.GoalDifference, "goal_difference:goal_difference"),
    "scatter": ItemKind(report.Scatter, "scatter:scatter"),
    "paired_curves": ItemKind(report.PairwiseItem, "paired_curves:paired_curves", False),
    "timing": ItemKind(report.Timing, "timing:timing", False),
    "trade_off": ItemKind(report.TradeOff, "trade_off:trade_off"),
    "learning_curve": ItemKind(report.LearningCurvePlot, "learning_curve:learning_curve", False),
    "sweep": ItemKind(report.Sweep, "sweep:sweep", False),
    _USERS: ItemKind(report.UserItem, "user_item:user_item", False),
}


def kind_of(item: Item) -> ItemKind:
    return ITEMS[_row(item.kind)]


def _row(kind: str) -> str:
    return _USERS if ":" in kind or kind.endswith(".py") else kind


def _tag(given: Any) -> str | None:
    if isinstance(given, dict):
        return None if given.get("kind") is None else _row(str(given["kind"]))
    return _row(given.kind) if isinstance(given, Item) else _USERS  # whose class refuses it


def _member(name: str) -> Any:
    """The keys of one row, with what the JSON Schema says of its `kind`."""
    words = {"type": "string", "pattern": ":"} if name == _USERS else {"const": name}
    schema: dict[str, Any] = {"properties": {"kind": words}, "required": ["kind"]}
    return Annotated[ITEMS[name].keys, Field(json_schema_extra=schema), Tag(name)]


if TYPE_CHECKING:
    ReportItem = Item
else:
    ReportItem = Annotated[Union[*map(_member, ITEMS)], Discriminator(_tag)]
