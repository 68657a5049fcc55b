import jsonschema
import pytest
import yaml

from bayesbench.config.draw import DrawRule
from bayesbench.config.preprocess import preparation_of
from bayesbench.config.schema import json_schema
from bayesbench.config.study import load_config
from bayesbench.errors import BayesbenchError
from bayesbench.preprocess.preparation import Cut, Impute
from bayesbench.support.paths import shipped
from tests.studies import write

HEAD = "datasets: [sklearn-iris]\nlearners: [NB, AODE]\n"
DATA = "datasets: [sklearn-iris]\n"


@pytest.fixture
def load(tmp_path):
    return lambda text: load_config(write(tmp_path / "study.yaml", text))


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (HEAD + "protocl: {folds: 3}", 3, "Did you mean 'protocol'?"),
        (HEAD + "protocol:\n  kind: bias_varience", 4, "Did you mean 'bias_variance'?"),
        (HEAD + "protocol:\n  kind: bias_variance\n  repeets: 3", 5, "Did you mean 'repeats'?"),
        (HEAD + "protocol:\n  repeats: 2\n  folds: 1", 5, "greater than or equal to 2"),
        (HEAD + "protocol: {folds:3}", 3, "space after the colon"),
        (HEAD + "protocol: {kind: learning_curve}", 3, "'sizes' is required"),
        (HEAD + "protocol: {kind: bias_variance, train_size: 9, folds: 2}", 3, "no folds"),
        (HEAD + "seed: 1\nseed: 2", 4, "duplicate key 'seed', first given on line 3"),
        (HEAD + "seed: one", 3, "valid integer, not 'one'"),
        (HEAD + "metrics:\n  - rmse\n  - acuracy", 5, "Did you mean 'accuracy'?"),
        (HEAD + "metrics: [bias]", 3, "kind: bias_variance"),
        (HEAD + "preprocess:\n  discretize:\n    method: mld", 5, "Did you mean 'mdl'?"),
        (HEAD + "preprocess:\n  discretize: {bins: 3}", 4, "add a `method`"),
        (HEAD + "preprocess:\n  discretize: {method: mdl, bins: 3}", 4, "takes no bins"),
        (HEAD + "report:\n  - {kind: timing}\n  - {kind: tabel}", 5, "Did you mean 'table'?"),
        (HEAD + "report:\n  - {kind: win_draw_loss, draw: 'relativ:0.1'}", 4, "'relative'?"),
        (HEAD + "report:\n  - {kind: table, learners: [AOED]}", 4, "Did you mean 'AODE'?"),
        (HEAD + "report:\n  - {kind: learning_curve}", 4, "kind: learning_curve"),
        (HEAD + "variants:\n  a:\n    seed: 2\n    protocol: {fold: 3}", 6, "'folds'?"),
        (HEAD + "variants:\n  ../up: {seed: 2}", 4, "its folder's"),
        (HEAD + "seed: !!python/object/apply:os.getpid []", 3, "is not supported"),
        (HEAD + "protocol:\n\tfolds: 3", 4, "spaces, not tabs"),
        (HEAD + "report: &loop [*loop]", 3, "levels deep"),
        (DATA + "learners:\n  - NB\n  - AOED", 4, "Did you mean 'AODE'?"),
        (DATA + "learners:\n  - NB\n  - NB", 4, "two learners are called 'NB'"),
        (DATA + "learners: [sklearn.svm.SVC]", 2, "'sklearn.svm:SVC'"),
        (DATA + "learners:\n  - learner: NB\n    params:\n      smothing: m", 5, "'smoothing'?"),
        (DATA + "learners:\n  - learner: NB\n    grid: {m: [1, -1]}", 4, "above 0, not -1"),
        (DATA + "learners: []", 2, "empty"),
        (DATA, 1, "'learners' is required"),
        ("learners: [NB]\ndatasets:\n  - {path: a.csv, generator: led}", 3, "exactly one"),
    ],
)
def test_a_mistake_names_its_file_line_and_cure(load, text, line, words):
    with pytest.raises(BayesbenchError) as caught:
        load(text)
    assert f"study.yaml, line {line}:" in str(caught.value)
    assert words in str(caught.value)


def test_labels_stay_as_typed_and_numbers_are_numbers(load):
    config = load("""
        name: 1.10
        datasets:
          - {path: a.csv, target: no, drop: [010, true, 1e3], missing_values: [null, 12:30]}
        learners:
          - name: on
            learner: a.py:B
            params: {a: 1e-3, b: 010, c: no, d: true, e: null, f: "7", g: [1, 2.0], h: {1: 5}}
    """)
    entry, learner = config.study.datasets[0], config.learners[0]
    assert (config.study.name, entry.target, learner.name) == ("1.10", "no", "on")
    assert entry.drop + entry.missing_values == ["010", "true", "1e3", "null", "12:30"]
    assert repr(learner.params) == repr(
        dict(a=0.001, b="010", c="no", d=True, e=None, f="7", g=[1, 2.0], h={1: 5})  # noqa: C408
    )


def test_defaults(load):
    config = load(HEAD)
    protocol = config.study.protocol
    assert (protocol.repeats, protocol.folds, protocol.stratified) == (1, 10, True)
    assert preparation_of(config.study.preprocess).steps == (Cut("none", 10, fit_on="train"),)
    assert config.study.name == "study"


def test_a_grid_gives_one_learner_per_combination(load):
    config = load(DATA + "learners: [{learner: AnDE, params: {m: 2}, grid: {n: [1, 2], bins: 3}}]")
    assert {c.name: c.params for c in config.learners} == {
        "AnDE(n=1, bins=3)": {"m": 2, "n": 1, "bins": 3},
        "AnDE(n=2, bins=3)": {"m": 2, "n": 2, "bins": 3},
    }


def test_a_variant_replaces_only_the_keys_that_it_gives(load):
    config = load(
        HEAD + "preprocess: {missing: impute, discretize: {method: equal_width, bins: 3, "
        "fit_on: all}}\nprotocol: {kind: bias_variance, repeats: 4}\nvariants:\n"
        "  mdl: {preprocess: {discretize: {method: mdl}}}\n"
        "  cv: {protocol: {kind: cross_validation}}\n"
    )
    mdl, cv = (config.variants[name].study for name in ("mdl", "cv"))
    assert preparation_of(mdl.preprocess).steps == (Impute(fit_on="all"), Cut("mdl", fit_on="all"))
    assert (mdl.protocol.repeats, cv.protocol.repeats, cv.protocol.folds) == (4, 1, 10)


def test_merge_keys_and_aliases(load):
    config = load(
        DATA + "learners:\n- &a {name: A, learner: NB, params: {m: 2}}\n- {<<: *a, name: B}"
    )
    assert [(c.name, c.params) for c in config.learners] == [("A", {"m": 2}), ("B", {"m": 2})]


def test_aliases_cannot_multiply_without_limit(load):
    levels = "".join(f"k{i}: &k{i} [{', '.join([f'*k{i - 1}'] * 9)}]\n" for i in range(1, 12))
    with pytest.raises(BayesbenchError, match="200,000 values"):
        load("k0: &k0 x\n" + levels)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_config_as_editors_save_it(tmp_path, encoding):
    text = f"```yaml\nname:\t\u201cGröße\u201d \t\n{HEAD}protocol:\n\xa0\xa0folds: 3\n```\n"
    (tmp_path / "a.yaml").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    study = load_config(tmp_path / "a.yaml").study
    assert (study.name, study.protocol.folds) == ("Größe", 3)


@pytest.mark.parametrize(
    "text",
    ["exact:1", "decimals", "decimals:1.5", "relative:5", "t_test:0", "absolute:1:one_tailed"],
)
def test_bad_draw_rules(text):
    with pytest.raises(BayesbenchError, match="Write it like"):
        DrawRule.parse(text)


def test_a_config_extends_another(tmp_path):
    (tmp_path / "base.yaml").write_text(
        "name: base\ndatasets: [iris]\nlearners: [NB]\nreport: []\n"
        "preprocess: {missing: impute, discretize: {method: equal_width, bins: 3}}\n"
    )
    heir = tmp_path / "heir.yaml"
    heir.write_text("extends: base.yaml\nlearners: [AODE]\npreprocess: {discretize: {bins: 5}}\n")
    study = load_config(heir).study
    assert (study.name, study.report, study.preprocess.missing.method) == ("heir", None, "impute")
    assert [entry.learner for entry in study.learners] == ["AODE"]
    assert (study.preprocess.discretize.method, study.preprocess.discretize.bins) == (
        "equal_width",
        5,
    )


@pytest.mark.parametrize(
    ("base", "message"),
    [
        ("datasets: [iris]\nlearners: [NB]\nsede: 1\n", r"base.yaml, line 3.*'seed'"),
        ("extends: heir.yaml\n", "would extend itself"),
        (None, r"heir.yaml, line 1: extends: name a config in the same folder"),
    ],
)
def test_a_faulty_base_is_named(tmp_path, base, message):
    if base:
        (tmp_path / "base.yaml").write_text(base)
    (tmp_path / "heir.yaml").write_text("extends: base.yaml\n")
    with pytest.raises(BayesbenchError, match=message):
        load_config(tmp_path / "heir.yaml")


def test_the_json_schema_takes_the_shipped_configs_and_no_mistake():
    validator = jsonschema.Draft202012Validator(json_schema())
    studies = [file for file in shipped("configs").rglob("*.yaml") if file.name != "paper.yaml"]
    assert len(studies) > 20
    for file in studies:
        load_config(file)
        validator.validate(yaml.safe_load(file.read_text("utf-8")))
    good = yaml.safe_load(HEAD)
    for wrong in ({"sede": 1}, {"protocol": {"folds": 1}}, {"report": [{"kind": "tabel"}]}):
        assert not validator.is_valid(good | wrong)
    assert not validator.is_valid({"datasets": ["iris"]})
