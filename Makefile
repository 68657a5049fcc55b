PYTHON ?= python3
BIN := .venv/bin
RUNTIME := .venv/installed
TOOLS := .venv/installed-dev

.PHONY: calibrate golden quickstart replicate-paper test test-slow test-bounds test-network test-install benchmark soak check

quickstart: $(RUNTIME)
	$(BIN)/bayesbench run configs/quickstart.yaml

# PAPER=ande picks one of the six; QUICK=1 judges the printed cells of the small datasets.
replicate-paper: $(RUNTIME)
	$(BIN)/bayesbench replicate $(PAPER) $(if $(filter-out 0,$(QUICK)),--quick) $(ARGS)

test: $(TOOLS) check
	$(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal $(ARGS)

# Apart, so that `make test` stays under ten minutes on two slow cores.
test-slow: $(TOOLS)
	$(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal -m slow $(ARGS)

# Kernels check no index, so a slip in one would read other memory without a word.
KERNEL_TESTS := tests/learners tests/preprocess tests/test_weka.py tests/experiment/test_metrics.py
test-bounds: $(TOOLS)
	NUMBA_BOUNDSCHECK=1 $(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal $(KERNEL_TESTS) $(ARGS)

test-network: $(TOOLS)
	$(BIN)/pytest -m network $(ARGS)

# Builds the package, and installs it and all that it needs into a new environment.
test-install: $(TOOLS)
	$(BIN)/pytest -m install $(ARGS)

# ARGS=waits picks one part. `pip install scikit-learn-intelex` adds oneDAL to the forests.
benchmark: $(RUNTIME)
	$(BIN)/python -m scripts.benchmark $(ARGS)

# After raising a revision, or adding a learner: see CONTRIBUTING.md.
golden: $(RUNTIME)
	$(BIN)/python -m scripts.golden

calibrate: $(RUNTIME)
	$(BIN)/python -m scripts.calibrate $(ARGS)

soak: $(RUNTIME)
	$(BIN)/python scripts/soak.py

check: $(TOOLS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

$(RUNTIME): pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e .
	touch $@

$(TOOLS): pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e '.[dev]'
	touch $@ $(RUNTIME)
