"""The keys of each kind of report item, and the table of kinds."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    ClassVar,
    Literal,
    NamedTuple,
    Protocol,
    Self,
    Union,
)

from pydantic import AfterValidator, Discriminator, Field, Tag, field_validator, model_validator

from bayesbench.config.draw import DEFAULT_DRAW, DrawRule
from bayesbench.errors import BayesbenchError, suggest
from bayesbench.support.documents import Place
from bayesbench.support.sections import Count, Label, Name, OneOrMore, Section, Value, config_error


def _checked_rule(text: str) -> str:
    try:
        DrawRule.parse(text)
    except BayesbenchError as error:
        raise config_error(str(error)) from None
    return text


Draw = Annotated[Label, AfterValidator(_checked_rule)]
Pair = Annotated[list[Name], Field(min_length=2, max_length=2)]
Tails = Literal["one", "two"]
Decimals = Annotated[int, Field(ge=0, le=12)]
Alpha = Annotated[float, Field(gt=0, lt=1)]
DEFAULT_ROPE = 0.01  # for rates
_SELECTORS = {
    "largest": "largest",
    "smallest": "smallest",
    "fewest_attributes": "lowest-dimensional",
    "most_attributes": "highest-dimensional",
}


def learners_named(names: Iterable[str], grids: Mapping[str, str]) -> list[str]:
    """Expand grids' names to their learners (`grids` has each one's). A learner's own name wins."""
    found = []
    for name in names:
        found += [name] if name in grids else [n for n, grid in grids.items() if grid == name]
    return list(dict.fromkeys(found))


class Shape(Protocol):
    rows: int
    attributes: int


class Subset(Section):
    """Some of a study's datasets, chosen by their size or width."""

    name: Name | None = None
    largest: Count | None = None
    smallest: Count | None = None
    fewest_attributes: Count | None = None
    most_attributes: Count | None = None
    without: OneOrMore[Name] = []

    @classmethod
    def expand(cls, shorthand: Any) -> Any:
        return {} if shorthand == "all" else shorthand

    @model_validator(mode="after")
    def _one_selector(self) -> Self:
        if len(given := [key for key in _SELECTORS if getattr(self, key)]) > 1:
            raise config_error(f"give only one of these keys: {', '.join(_SELECTORS)}.", given[1])
        return self

    @property
    def title(self) -> str:
        chosen = [f"{n} {word}" for key, word in _SELECTORS.items() if (n := getattr(self, key))]
        without = f" without {', '.join(self.without)}" if self.without else ""
        return self.name or (chosen or ["all"])[0] + without

    def select(self, shapes: Mapping[str, Shape]) -> list[str]:
        """Return the names of the chosen datasets. A tie goes to the one listed first."""
        names = [name for name in shapes if name not in self.without]
        fact = "rows" if self.largest or self.smallest else "attributes"
        sign = -1 if self.largest or self.most_attributes else 1
        size = self.largest or self.smallest or self.fewest_attributes or self.most_attributes
        chosen = set(sorted(names, key=lambda name: sign * getattr(shapes[name], fact))[:size])
        return [name for name in names if name in chosen]


class Item(Section):
    needs_times: ClassVar[bool] = False  # of every learner, measured in this run
    needs_sizes: ClassVar[bool] = False  # as a learning curve has
    needs_predictions: ClassVar[bool] = False
    shown_in_verdict: ClassVar[bool] = False
    # What `parts` may name. The main output is the first of these that a study gives.
    offered: ClassVar[tuple[str, ...]] = ()
    plain_part: ClassVar[str] = "table"  # the one whose files have no suffix

    kind: Label = ""
    name: Name | None = None  # of its files
    title: Name | None = None
    caption: Label | None = None  # in place of the one that it writes
    label: Name | None = None  # for LaTeX's \ref
    number: Name | None = None  # in the paper that it rebuilds, as "Table 2"
    datasets: OneOrMore[Name] | None = None
    subset: Subset | None = None
    order: Literal["config", "rows", "name"] = "config"
    learners: OneOrMore[Name] | None = None
    parts: OneOrMore[Name] = []  # that a paper shows besides the main output
    width: Literal["column", "page"] | None = None  # in place of the one that fits
    appendix: bool | None = None  # by default, only if it is long

    @field_validator("parts")
    @classmethod
    def _are_offered(cls, given: list[str]) -> list[str]:
        parts = [re.sub("[-_]", " ", part) for part in given]
        for index, part in enumerate(parts):
            if not cls.offered:
                raise config_error("this kind of item has no further parts. Remove the key.")
            if part not in (choices := (*cls.offered, "all")):
                raise config_error(f"there is no part '{part}'. {suggest(part, choices)}", index)
        return parts

    def shows(self, suffix: str, suffixes: list[str]) -> bool:
        """Return whether a paper shows the output with that suffix, among the item's `suffixes`."""

        def part_of(suffix: str) -> str:
            return next((name for name in self.offered if suffix.startswith(name)), self.plain_part)

        if not self.offered or "all" in self.parts:
            return True
        main = min(map(part_of, suffixes), key=self.offered.index)
        return part_of(suffix) in (main, *self.parts)

    def named(self, what: Literal["dataset", "learner", "metric"]) -> Iterator[tuple[Place, str]]:
        """Yield the place and the name of each dataset, learner or metric that the item names."""
        keys = {
            "dataset": {"datasets", "without"},
            "learner": {"learners", "learner", "against", "pair", "pairs", "first"},
            "metric": {"metric", "metrics"},
        }[what]

        def walk(value: Any, place: Place) -> Iterator[tuple[Place, str]]:
            if isinstance(value, dict | list):
                for key, part in value.items() if isinstance(value, dict) else enumerate(value):
                    yield from walk(part, (*place, key))
            elif value is not None and keys.intersection(place):
                yield place, value

        return walk(self.model_dump(exclude={"params"}), ())

    @property
    def shown_learners(self) -> list[str] | None:
        """The learners and grids that it shows; None for all."""
        return self.learners

    def draw_rules(self) -> dict[Place, str]:
        return {}

    def tests(self) -> dict[Place, str]:
        """Return, by place, the tests that the item needs and that a protocol may refuse."""
        rules = self.draw_rules().items()
        return {place: test for place, rule in rules if (test := DrawRule.parse(rule).test)}

    def problems(self, learners: Mapping[str, Mapping[str, Any]]) -> Iterator[tuple[Place, str]]:
        """Yield a place and a message for what the item cannot show of these learners."""
        yield from ()

    @property
    def ranks_without(self) -> Literal["datasets", "learners"] | None:
        """What the item's mean ranks leave out where scores are missing; None without ranks."""
        return None

    @property
    def call(self) -> tuple[str, dict[str, Any]] | None:
        """The user's function that makes the item, and its parameters; None if it is built in."""
        return None


class MetricItem(Item):
    metric: Name | None = None  # the study's first, if not given


class MetricsItem(MetricItem):
    metrics: OneOrMore[Name] = []

    @model_validator(mode="after")
    def _one_or_several(self) -> Self:
        if self.metric and self.metrics:
            raise config_error("give `metric` or `metrics`, not both.", "metrics")
        return self


class RecordsItem(Item):
    """An item that counts wins, draws and losses."""

    draw: Draw = DEFAULT_DRAW

    def draw_rules(self) -> dict[Place, str]:
        return {("draw",): self.draw}


class Marks(Section):
    against: Name
    draw: Draw = "corrected_t_test:0.05"

    @classmethod
    def expand(cls, shorthand: Any) -> Any:
        return {"against": shorthand}


class ScoreTable(MetricsItem):
    decimals: Decimals | None = None
    percent: bool = False
    per_example: bool = False
    spread: Literal["sd", "sd_repeats", "se"] | None = None
    marks: Marks | None = None
    summary: OneOrMore[Literal["mean", "rank"]] = ["mean"]
    first: Name | None = None  # the learner whose column leads

    def draw_rules(self) -> dict[Place, str]:
        return {("marks", "draw"): self.marks.draw} if self.marks else {}

    @property
    def ranks_without(self) -> Literal["datasets"] | None:
        return "datasets" if "rank" in self.summary else None


class WinDrawLoss(RecordsItem, MetricsItem):
    tails: Tails = "two"  # of the CSV's column p and of a triangle; a list of pairs shows both
    layout: Literal["pairs", "triangle"] = "pairs"
    learner: Name | None = None  # set against each of the others
    pairs: list[Pair] = []

    @model_validator(mode="after")
    def _one_choice_of_pairs(self) -> Self:
        if (self.layout == "triangle") + bool(self.learner) + bool(self.pairs) > 1:
            raise config_error("give only one of `layout: triangle`, `learner` and `pairs`.")
        return self


class PairwiseItem(MetricItem):
    """An item that sets one learner against each of the others."""

    learner: Name | None = None  # the last, if not given


class Scatter(PairwiseItem):
    axis: Literal["x", "y"] = "y"  # of the one learner


class Ratios(RecordsItem, PairwiseItem):
    test: Draw | None = None  # marks the differences that it finds, and gives a second record
    tails: Tails = "two"

    def draw_rules(self) -> dict[Place, str]:
        return super().draw_rules() | ({("test",): self.test} if self.test else {})


class GoalDifference(RecordsItem, PairwiseItem):
    pass


class Timing(Item):
    needs_times = True

    subsets: list[Subset] = []
    per_example: bool = False


class TradeOff(MetricItem):
    needs_times = True


class LearningCurvePlot(MetricsItem):
    needs_sizes = True
    offered = ("mean", "per dataset", "table")
    plain_part = "per dataset"


class Sweep(MetricsItem):
    offered = ("mean", "per dataset")
    plain_part = "per dataset"

    parameter: Name

    def problems(self, learners: Mapping[str, Mapping[str, Any]]) -> Iterator[tuple[Place, str]]:
        known = dict.fromkeys(key for params in learners.values() for key in params)
        if self.parameter not in known:
            hint = suggest(self.parameter, known)
            yield ("parameter",), f"no learner sets '{self.parameter}'. {hint}"


class RankTest(MetricItem):
    alpha: Alpha = 0.05
    leave_out: Literal["datasets", "learners"] = "datasets"  # where scores are missing

    @property
    def ranks_without(self) -> Literal["datasets", "learners"]:
        return self.leave_out


class CriticalDifference(RankTest):
    post_hoc: Literal["nemenyi", "wilcoxon_holm"] = "nemenyi"


class Leaderboard(RankTest):
    learner: Name | None = None  # to be marked


class Bayesian(PairwiseItem):
    offered = ("table", "triangle", "per dataset")

    rope: Annotated[float, Field(gt=0, allow_inf_nan=False)] | None = None


class EffectSize(PairwiseItem):
    offered = ("table", "forest")

    alpha: Alpha = 0.05
    decimals: Decimals = 4


class Ablation(MetricItem):
    offered = ("table", "gains")

    learner: Name  # the whole; each of `learners` lacks one part of it
    alpha: Alpha = 0.05
    decimals: Decimals = 4

    @model_validator(mode="after")
    def _has_parts(self) -> Self:
        if not set(self.learners or ()) - {self.learner}:
            raise config_error(f"list in `learners` the forms of {self.learner} that lack a part.")
        return self

    @property
    def shown_learners(self) -> list[str]:
        return [self.learner, *(self.learners or ())]


class Robustness(MetricItem):
    offered = ("mean", "per dataset", "table", "ranks")

    key: Label | None = None  # of `vary`; each in turn, if not given
    decimals: Decimals = 4


class RepeatItem(Item):
    """An item that reads the predictions of one repeat."""

    needs_predictions = True

    repeat: Annotated[int, Field(ge=0)] = 0


class ThresholdCurves(RepeatItem):
    offered = ("curves", "areas")
    plain_part = "curves"


class PredictionsItem(RepeatItem):
    learner: Name | None = None  # whom it is about; the last, if not given


class McNemar(PredictionsItem):
    def tests(self) -> dict[Place, str]:
        return {("kind",): "mcnemar"}


class Reliability(PredictionsItem):
    bins: Annotated[int, Field(ge=2, le=100)] = 10


class Wilcoxon(MetricItem):
    learner: Name | None = None  # set against each of the others; if not given, all pairs


class Sensitivity(RecordsItem, MetricItem):
    shown_in_verdict = True

    pair: Pair
    tails: Tails = "two"
    repeats: Count = 1  # that make one run with a seed of its own


class UserItem(MetricItem):
    """Its `kind` names a function from the scores to a table or a figure."""

    params: dict[Label, Value] = {}
    decimals: Decimals = 4

    @property
    def call(self) -> tuple[str, dict[str, Any]]:
        return self.kind, self.params


class ItemKind(NamedTuple):
    keys: type[Item]
    # In bayesbench.report.items. It is named, not imported, since planning must not load plotting.
    builder: str


_USERS = "file.py:Name"
ITEMS = {
    "table": ItemKind(ScoreTable, "score_table:score_table"),
    "datasets": ItemKind(Item, "dataset_table:dataset_table"),
    "win_draw_loss": ItemKind(WinDrawLoss, "win_draw_loss:win_draw_loss"),
    "ratios": ItemKind(Ratios, "ratios:ratios"),
    "friedman": ItemKind(RankTest, "rank_tests:friedman_table"),
    "wilcoxon": ItemKind(Wilcoxon, "rank_tests:wilcoxon_table"),
    "leaderboard": ItemKind(Leaderboard, "leaderboard:leaderboard"),
    "bayesian": ItemKind(Bayesian, "bayesian:bayesian"),
    "effect_size": ItemKind(EffectSize, "effect_size:effect_size"),
    "ablation": ItemKind(Ablation, "ablation:ablation"),
    "robustness": ItemKind(Robustness, "robustness:robustness"),
    "roc": ItemKind(ThresholdCurves, "threshold_curves:roc"),
    "precision_recall": ItemKind(ThresholdCurves, "threshold_curves:precision_recall"),
    "mcnemar": ItemKind(McNemar, "mcnemar:mcnemar_table"),
    "confusion": ItemKind(PredictionsItem, "confusion:confusion"),
    "reliability": ItemKind(Reliability, "reliability:reliability"),
    "sensitivity": ItemKind(Sensitivity, "sensitivity:sensitivity"),
    "critical_difference": ItemKind(CriticalDifference, "critical_difference:critical_difference"),
    "goal_difference": ItemKind(GoalDifference, "goal_difference:goal_difference"),
    "scatter": ItemKind(Scatter, "scatter:scatter"),
    "paired_curves": ItemKind(PairwiseItem, "paired_curves:paired_curves"),
    "timing": ItemKind(Timing, "timing:timing"),
    "tuning": ItemKind(Item, "tuning:tuning"),
    "trade_off": ItemKind(TradeOff, "trade_off:trade_off"),
    "learning_curve": ItemKind(LearningCurvePlot, "learning_curve:learning_curve"),
    "sweep": ItemKind(Sweep, "sweep:sweep"),
    _USERS: ItemKind(UserItem, "user_item:user_item"),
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
    """Return one kind of item as a member of the union, with the JSON Schema of its `kind`."""
    words = {"type": "string", "pattern": ":"} if name == _USERS else {"const": name}
    schema: dict[str, Any] = {"properties": {"kind": words}, "required": ["kind"]}
    return Annotated[ITEMS[name].keys, Field(json_schema_extra=schema), Tag(name)]


if TYPE_CHECKING:
    ReportItem = Item
else:
    ReportItem = Annotated[Union[*map(_member, ITEMS)], Discriminator(_tag)]
