"""An entry of `datasets`, which may hold its data as a Python object."""

import codecs
from collections.abc import Callable
from dataclasses import dataclass
from os import PathLike
from typing import Annotated, Any, Literal, Self

from pydantic import (
    Field,
    PlainSerializer,
    PlainValidator,
    WrapSerializer,
    field_validator,
    model_validator,
)
from pydantic.json_schema import SkipJsonSchema

from bayesbench.config.preprocess import Preprocess
from bayesbench.support.sections import Count, Label, Name, OneOrMore, Section, config_error

_SOURCES = ("dataset", "path", "generator", "openml", "openml_task", "openml_suite", "uci")
_OBJECTS = ("data", "X")
_FILE_KEYS = ("separator", "decimal", "encoding", "single_quotes", "date_format", "sheet")
_LINE_KEYS = ("header", "skip_lines", "keep_lines")
_GENERATOR_KEYS = ("rows", "copies", "noise", "irrelevant")
_MAX_GENERATED = 2_000_000_000
_SEPARATORS = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "space": " "}


@dataclass(frozen=True, eq=False)
class Held:
    """A wrapper that keeps an array from being compared, copied or written out with the config."""

    value: Any

    def __repr__(self) -> str:
        shape = getattr(self.value, "shape", None) or (len(self.value),)
        return f"<{type(self.value).__name__} in memory, {' x '.join(map(str, shape))}>"


def is_object(given: Any) -> bool:
    """Return whether a value is a frame, an array or a Dataset, which YAML cannot give."""
    return bool(getattr(given, "shape", None)) or hasattr(type(given), "fingerprint")


def hold(given: Any) -> Held:
    if isinstance(given, Held):
        return given
    if is_object(given) or isinstance(given, list | tuple | range | dict):
        return Held(given)
    cure = "Name a file under `path`." if isinstance(given, str | PathLike) else "Give one."
    raise config_error(f"expected a DataFrame or an array from Python, not {given!r}. {cure}")


def described(given: Any, serialize: Callable[[Any], Any]) -> Any:
    """Serialize a key that takes either an object or something that YAML can give."""
    return repr(given) if isinstance(given, Held) else serialize(given)


InMemory = SkipJsonSchema[
    Annotated[Held, PlainValidator(hold), PlainSerializer(repr, return_type=str)]
]


class _FileKeys(Section):
    """The keys that say how a file is read."""

    separator: Label | None = None
    decimal: Literal[".", ","] | None = None
    encoding: Label | None = None
    header: Annotated[int, Field(ge=0)] | None = None  # its line; 0 (or false) if there is none
    skip_lines: OneOrMore[Count] = []
    keep_lines: OneOrMore[Count] = []  # as data, whatever they look like
    single_quotes: bool | None = None  # whether they enclose values
    date_format: Label | None = None
    sheet: Label | None = None

    @field_validator("header", mode="before")
    @classmethod
    def _header_as_flag(cls, given: Any) -> Any:
        return {"false": 0, "no": 0, "none": 0, "true": 1, "yes": 1}.get(str(given).lower(), given)

    @field_validator("separator")
    @classmethod
    def _one_character(cls, given: str) -> str:
        given = _SEPARATORS.get(given, given)
        if len(given) != 1 or not given.isascii() or given in '"\r\n\0':
            raise config_error("give one character, or `tab` or `space`.")
        return given

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, given: str) -> str:
        try:
            "".encode(codecs.lookup(given).name)
        except (LookupError, ValueError):
            raise config_error(f"'{given}' is not known. Try utf-8, cp1252 or shift_jis.") from None
        return given


class OwnTestFile(_FileKeys):
    """A dataset's `test`. The keys that it leaves unset are those of the training file."""

    path: Annotated[Label, Field(min_length=1)]

    @classmethod
    def expand(cls, shorthand: Any) -> Any:
        return {"path": shorthand} if isinstance(shorthand, str | PathLike) else shorthand


class DatasetEntry(_FileKeys):
    name: Name | None = None
    preprocess: Preprocess | None = None

    dataset: Name | None = None
    path: Annotated[Label, Field(min_length=1)] | None = None
    generator: Literal["tic-tac-toe", "balance-scale", "led", "waveform", "poker-hand"] | None = (
        None
    )
    openml: Count | None = None
    openml_task: Count | None = None
    openml_suite: Name | None = None  # its id or its alias
    uci: Count | None = None
    data: InMemory | None = None
    X: InMemory | None = None
    y: InMemory | None = None

    test: Annotated[OwnTestFile | InMemory, WrapSerializer(described)] | None = None
    groups: Annotated[Name | InMemory, WrapSerializer(described)] | None = None
    order_by: Name | None = None
    allow_overlap: bool = False  # of the `test` rows with the training rows

    target: Name | None = None
    drop: OneOrMore[Label] = []
    nominal: OneOrMore[Label] = []
    numeric: OneOrMore[Label] = []
    missing_values: OneOrMore[Label] | None = None
    labels: dict[Label, list[Label]] = {}  # a column's declared labels, in order
    keep_ids: bool = False
    merge_classes: dict[Label, OneOrMore[Label]] = {}
    drop_absent_classes: bool = True
    positive: Label | None = None  # of two classes
    sample: Annotated[float, Field(gt=0)] | None = None  # a share below 1, or a number of rows
    seed: int | None = None  # of the sample or the generator

    rows: Annotated[int, Field(ge=2, le=100_000_000)] | None = None
    copies: Annotated[int, Field(ge=1, le=1000)] | None = None
    noise: Annotated[float, Field(ge=0, le=1)] | None = None
    irrelevant: Annotated[int, Field(ge=0, le=10_000)] | None = None

    @property
    def objects(self) -> list[Any]:
        """The frames, arrays and Datasets that the entry holds in memory."""
        return [given.value for _, given in self if isinstance(given, Held)]

    @property
    def is_in_time_order(self) -> bool:
        """Whether it has `order_by`, or holds a Dataset that was loaded with that."""
        held = self.data.value if self.data else None
        is_dataset = hasattr(type(held), "fingerprint")
        return bool(self.order_by) or (is_dataset and getattr(held, "moments", None) is not None)

    @property
    def arranging_columns(self) -> list[str]:
        """The columns of `groups` and `order_by`: read even if dropped, and never the class."""
        return [name for name in (self.groups, self.order_by) if isinstance(name, str)]

    @classmethod
    def expand(cls, shorthand: Any) -> Any:
        if is_object(shorthand):
            return {"data": shorthand}
        is_file = isinstance(shorthand, PathLike) or any(c in str(shorthand) for c in "./\\")
        return {"path" if is_file else "dataset": shorthand}

    @field_validator("test", mode="wrap")
    @classmethod
    def _file_or_object(cls, given: Any, _: Any) -> OwnTestFile | Held:
        """Validate `test` as an object or a file. A union would report the errors of both."""
        is_pair = isinstance(given, tuple) or (isinstance(given, dict) and "X" in given)
        if isinstance(given, Held) or is_object(given) or is_pair:
            return hold(given)
        return OwnTestFile.model_validate(given)

    @field_validator("groups", mode="wrap")
    @classmethod
    def _column_or_values(cls, given: Any, handler: Any) -> Any:
        if isinstance(given, list) and len(given) == 1:
            given = given[0]
        return handler(given) if isinstance(given, str | int) else hold(given)

    @field_validator("generator", mode="before")
    @classmethod
    def _generator_spelling(cls, given: Any) -> Any:
        return str(given).lower().replace("_", "-").replace(" ", "-")

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        sources = [key for key in _SOURCES + _OBJECTS if getattr(self, key) is not None]
        if (self.X is None) != (self.y is None):
            raise config_error("`X` and `y` go together. Give both, or a DataFrame as `data`.")
        if not sources and self.name:
            self.dataset, sources = self.name, ["dataset"]
        if len(sources) != 1:
            raise config_error(
                f"give exactly one of these keys: {', '.join(_SOURCES)}.", *sources[1:2]
            )
        if self.sample and self.sample >= 1 and (self.sample % 1 or self.sample == 1):
            raise config_error("give a share below 1, or a whole number of rows above 1.", "sample")
        if (self.rows or 0) * (21 + (self.irrelevant or 0)) > _MAX_GENERATED:
            raise config_error(
                f"a generator makes at most {_MAX_GENERATED:,} values. Lower this.", "rows"
            )
        if self.openml_suite and self.name:
            raise config_error("a suite's datasets keep their own names. Remove the key.", "name")
        self._check_companions(sources[0])
        return self

    def _check_companions(self, given: str) -> None:
        for keys, source in ((_FILE_KEYS + _LINE_KEYS, "path"), (_GENERATOR_KEYS, "generator")):
            for key in keys:
                is_of_order = key in ("date_format", "decimal") and self.order_by
                if getattr(self, key) not in (None, []) and given != source and not is_of_order:
                    raise config_error(f"this key goes with `{source}` alone. Remove it.", key)
        if self.test and given not in ("path", *_OBJECTS):
            raise config_error("this key goes with `path`. Name the training file there.", "test")
        if self.allow_overlap and not self.test:
            raise config_error("this key goes with `test`. Remove it.", "allow_overlap")
        if isinstance(self.groups, Held) and (self.test or given not in _OBJECTS):
            raise config_error("name one column.", "groups")
        if self.X and self.target:
            raise config_error("`y` is the class. Remove the key.", "target")
