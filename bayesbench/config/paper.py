"""The schema of paper.yaml: a paper's studies, and what it claims of them."""

from typing import Annotated, Literal

from pydantic import Field

from bayesbench.config.draw import DEFAULT_DRAW
from bayesbench.config.report import Draw, MetricItem, Pair, Subset, Tails
from bayesbench.document.section import Count, Label, Name, OneOrMore, Section

MAIN = "main"


class Statement(MetricItem):
    """It takes the keys by which a report item chooses its metric and datasets."""

    says: Label
    where: Name
    study: Name = MAIN


class RecordClaim(Statement):
    """`record`: the first beats the second. `level`: they differ by less than `margin`."""

    kind: Literal["record", "level"]
    pair: Pair
    draw: Draw | None = None
    margin: Annotated[float, Field(gt=0)] | None = None
    printed: Annotated[Label, Field(pattern=r"^\d+/\d+/\d+$")] | None = None


class OrderClaim(Statement):
    """The learners' means stand in this order, best first."""

    kind: Literal["order"]
    learners: Annotated[OneOrMore[Name], Field(min_length=2)]
    size: Count | None = None  # of a learning curve
    per_example: bool = False


class BestClaim(Statement):
    kind: Literal["best"]
    learner: Name


class FallsClaim(Statement):
    """A learning curve is lower at the second size than at the first."""

    kind: Literal["falls"]
    learner: Name
    sizes: Annotated[list[Count], Field(min_length=2, max_length=2)]


class RatioClaim(Statement):
    """The mean over datasets of the first learner's score over the second's."""

    kind: Literal["ratio"]
    pair: Pair
    printed: float


class ZerosClaim(Statement):
    """The learner's value is 0 on this many datasets."""

    kind: Literal["zeros"]
    learner: Name
    printed: Count


Claim = RecordClaim | OrderClaim | BestClaim | FallsClaim | RatioClaim | ZerosClaim


class PrintedTable(Section):
    study: Name = MAIN
    per_example: bool = False


class AsStated(Section):
    """The main study as the paper words it, where that is not what it ran."""

    study: Name
    draw: Draw | None = None
    others: dict[Name, Name] = {}  # the same for further studies: {as fitted: as stated}

    @property
    def studies(self) -> dict[str, str]:
        return {MAIN: self.study} | self.others


class Reason(Section):
    """Why some cells differ. A list that is not given stands for all."""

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
    as_stated: AsStated | None = None
    draw: Draw = DEFAULT_DRAW
    tails: Tails = "two"
    tables: dict[Name, PrintedTable] = {}
    subsets: dict[Name, Subset] = {}
    not_comparable: dict[Name, Label] = {}  # dataset: why
    claims: list[Annotated[Claim, Field(discriminator="kind")]] = []
    fitted: list[Label] = []  # the readings that were chosen by looking at the printed numbers
    reasons: list[Reason] = []
    notes: list[Label] = []
    left_out: dict[Name, Label] = {}  # table or figure: why

    def table(self, name: str) -> PrintedTable:
        return self.tables.get(name, PrintedTable())
