"""`vary` makes a variant for each value, and changes nothing else."""

import pytest

from bayesbench.config.preprocess import preparation_of
from bayesbench.config.study import load_config
from bayesbench.errors import BayesbenchError
from bayesbench.protocols.table import read_protocol
from tests.studies import write

HEAD = """\
datasets: [sklearn-iris, {name: led, generator: led}]
learners: [NB, KDB, {name: v1.2, learner: "a.py:B", params: {method: x, bins: 3, kind: y}}]
preprocess: {discretize: equal_width}
protocol: holdout
"""


@pytest.fixture
def load(tmp_path):
    return lambda text: load_config(write(tmp_path / "study.yaml", HEAD + text))


def test_a_value_joins_the_shorthand_that_it_lands_in(load):
    config = load(
        "variants: {other: {seed: 2}}\nvary:\n  preprocess.discretize.bins: [3, 7]\n"
        "  learners.KDB.params.k: [0, 2]\n  protocol.repeats: [2, 3]\n"
        "  learners.v1.2.params.kind: [a/b, A b, '', 1e-3, -1, 1, null, .inf]\n"
        "  datasets.led.rows: [50, 100]"
    )
    variants = config.variants
    kinds = ["a-b", "A-b-2", "3", "0.001", "-1", "1", "null", "inf"]
    assert list(variants) == [
        *["other", "bins-3", "bins-7", "k-0", "k-2", "repeats-2", "repeats-3"],
        *(f"kind-{kind}" for kind in kinds),
        *["rows-50", "rows-100"],
    ]
    key = preparation_of(variants["bins-7"].study.preprocess).key()
    assert (key["method"], key["bins"]) == ("equal_width", 7)
    assert [each.params for each in variants["k-2"].learners[:2]] == [{}, {"k": 2}]
    assert variants["repeats-3"].study.protocol == read_protocol({"kind": "holdout", "repeats": 3})
    assert variants["kind-inf"].learners[2].params == {"method": "x", "bins": 3, "kind": 1e999}
    assert variants["rows-50"].study.datasets[1].rows == 50
    assert not any(each.study.vary or each.variants for each in variants.values())
    assert config.learners[1].params == {}


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("vary:\n  preprocess.discretize.bins:\n  - 3\n  - 1", 8, "greater than or equal to 2"),
        ("vary:\n  preprocess.discretise.bins: [3, 4]", 6, "Did you mean 'discretize'?"),
        ("vary:\n  protocl.repeats: [3, 4]", 6, "Did you mean 'protocol'?"),
        ("vary:\n  learners.KDB.params.kk: [3, 4]", 6, "'k'"),
        ("vary:\n  learners.KBD.params.k: [3, 4]", 6, "Did you mean 'KDB'?"),
        ("vary:\n  learners.KDB: [3, 4]", 6, "one of its keys"),
        ("vary:\n  learners.KDB.name: [a, b]", 6, "cannot be varied"),
        ("vary:\n  learners.KDB.grid.k: [1, 2]", 6, "renames learners"),
        ("vary:\n  seed: 3", 6, "2 to 100 values"),
        ("vary:\n  seed: [1, 2, 1.0]", 6, "listed twice"),
        ("vary: {seed: [1, 2]}\nvariants: {Seed-1: {}}", 6, "seed-1"),
        ("variants:\n  a: {vary: {seed: [1, 2]}}", 6, "do not nest"),
        ("report: [{kind: robustness}]", 5, "needs `vary`"),
        ("vary: {seed: [1, 2]}\nreport: [{kind: robustness, key: sed}]", 6, "Did you mean 'seed'?"),
        ("report: [{kind: ablation, learner: NB}]", 5, "lack a part"),
        ("report: [{kind: ablation, learner: NX, learners: [KDB]}]", 5, "no learner 'NX'"),
    ],
)
def test_a_mistake_is_named_at_its_line(load, text, line, words):
    with pytest.raises(BayesbenchError) as raised:
        load(text)
    assert f"line {line}:" in str(raised.value) and words in str(raised.value)


def test_sizes_are_rows_or_shares():
    def sizes(given):
        study = {"datasets": "vote", "learners": "NB"}
        protocol = {"kind": "learning_curve", "sizes": given}
        found = load_config(study | {"protocol": protocol}).study.protocol
        assert read_protocol(found.model_dump(mode="json", exclude_none=True)) == found
        return repr(found.sizes)

    assert sizes(["20", 1.0, 10.0]) == "[1, 10, 20]"
    assert (sizes([1]), sizes([1.0]), sizes([1, "0.5"])) == ("[1]", "[1.0]", "[0.5, 1.0]")
    for wrong in ([0.5, 20], [0], [2.5], ["many"], ["inf"]):
        with pytest.raises(BayesbenchError, match="rows"):
            sizes(wrong)
