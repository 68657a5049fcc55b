"""The schema of paper.yaml: a paper's studies, and what it claims of them."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from bayesbench.config.draw import DEFAULT_DRAW
from bayesbench.config.report import Draw, MetricItem, Pair, Subset, Tails
from bayesbench.support.sections import Count, Label, Name, OneOrMore, Section, config_error

MAIN = "main"
AS_STATED = "as stated"


class Statement(MetricItem):
    """A claim of the authors', with the keys by which a report item chooses its scores."""

    says: Label
    where: Name
    study: Name = MAIN
    significant: bool | None = None  # in the authors' own words; not given if they do not say


class RecordClaim(Statement):
    """A claim that the first learner beats the second (`record`) or equals it (`level`)."""

    kind: Literal["record", "level"]
    pair: Pair
    draw: Draw | None = None
    margin: Annotated[float, Field(gt=0)] | None = None
    printed: Annotated[Label, Field(pattern=r"^\d+/\d+/\d+$")] | None = None
    margin_is_theirs: bool = False
    or_better: bool = False  # the first is said to be level with the second, or ahead

    @model_validator(mode="after")
    def _keys_fit_the_kind(self) -> Self:
        for key in ("margin_is_theirs", "or_better"):
            if getattr(self, key) and self.kind != "level":
                raise config_error("only a claim of the kind `level` takes this key.", key)
        if self.margin_is_theirs and self.margin is None:
            raise config_error("give the paper's `margin` too.", "margin_is_theirs")
        return self


class OrderClaim(Statement):
    """A claim that the learners' means stand in this order, best first."""

    kind: Literal["order"]
    learners: Annotated[OneOrMore[Name], Field(min_length=2)]
    size: Count | None = None  # of a learning curve
    per_example: bool = False


class BestClaim(Statement):
    kind: Literal["best"]
    learner: Name


class FallsClaim(Statement):
    """A claim that a learning curve is lower at the second size than at the first."""

    kind: Literal["falls"]
    learner: Name
    sizes: Annotated[list[Count], Field(min_length=2, max_length=2)]


class RatioClaim(Statement):
    """A claim about the mean over datasets of the first learner's score over the second's."""

    kind: Literal["ratio"]
    pair: Pair
    printed: float


class ZerosClaim(Statement):
    """A claim that the learner's value is 0 on this many datasets."""

    kind: Literal["zeros"]
    learner: Name
    printed: Count


Claim = RecordClaim | OrderClaim | BestClaim | FallsClaim | RatioClaim | ZerosClaim


class PrintedTable(Section):
    study: Name = MAIN
    per_example: bool = False


class Reading(Section):
    """Another way to read the paper, with the study that takes the place of the main one."""

    study: Name
    draw: Draw | None = None
    tails: Tails | None = None
    metrics: dict[Name, Name] = {}  # {as fitted: in this reading}
    others: dict[Name, Name] = {}  # the same for further studies

    @property
    def studies(self) -> dict[str, str]:
        return {MAIN: self.study} | self.others


class Reason(Section):
    """An explanation of why some cells differ. A list that is not given stands for all."""

    says: Label
    datasets: OneOrMore[Name] = []
    learners: OneOrMore[Name] = []
    metrics: OneOrMore[Name] = []

    def covers(self, dataset: str, learner: str, metric: str) -> bool:
        lists = (dataset, self.datasets), (learner, self.learners), (metric, self.metrics)
        return all(name in names or not names for name, names in lists)


class PaperSpec(Section):
    title: Label
    citation: Label
    studies: Annotated[OneOrMore[Name], Field(min_length=1)] = [MAIN]
    printed_repeats: dict[Name, Count] = {}  # by study, where the paper ran fewer than it does
    as_stated: Reading | None = None
    other_readings: dict[Name, Reading] = {}  # further ones that the paper's words allow
    draw: Draw = DEFAULT_DRAW
    tails: Tails = "two"
    tables: dict[Name, PrintedTable] = {}
    subsets: dict[Name, Subset] = {}
    not_comparable: dict[Name, Label] = {}  # dataset: why
    unsure: dict[Name, Label] = {}  # dataset: why our version may not be the paper's
    claims: list[Annotated[Claim, Field(discriminator="kind")]] = []
    fitted: list[Label] = []  # the readings that were chosen by looking at the printed numbers
    reasons: list[Reason] = []
    notes: list[Label] = []
    left_out: dict[Name, Label] = {}  # table or figure: why

    @property
    def readings(self) -> dict[str, Reading]:
        """Every reading but that of the main study, by name."""
        return self.other_readings | ({AS_STATED: self.as_stated} if self.as_stated else {})

    def table(self, name: str) -> PrintedTable:
        return self.tables.get(name, PrintedTable())
