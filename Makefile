PYTHON ?= python3
TORCH ?= torch==2.13.0
BIN = .venv/bin
PYTEST = pytest -n 3 --dist worksteal
QUICK = -m 'not (browser or exhaustive)'

# Three tests at a time keep two cores busy, so more threads would only wait. The tests also start
# hundreds of Python processes, each of which would otherwise compile the package anew.
test test-ci test-browser test-history test-sweeps test-oracle test-oldest test-newest: export OMP_NUM_THREADS = 1
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-ci test-all test-browser test-history test-sweeps test-oracle test-real test-wheel test-deploy test-oldest test-newest lint bench recordings catalogues pictures

run: .venv/ready
	$(BIN)/ffn-widget serve

test: .venv/browser node_modules/ready
	$(BIN)/$(PYTEST) $(QUICK)

# The recipe is test-browser and test-sweeps in one run, which share a server. It runs every sweep
# that needs no browser, and the others for the path's views.
test-ci: test test-history test-oracle test-wheel
	$(BIN)/$(PYTEST) -m '(browser and not history) or exhaustive' \
		-k 'not (exhaustive and browser) or collapse or memory or prediction or rewrite'

test-all: test test-browser test-history test-sweeps test-oracle test-real test-deploy test-oldest test-newest

test-browser: .venv/browser node_modules/ready
	$(BIN)/$(PYTEST) -m 'browser and not (history or exhaustive)'

test-history: .venv/browser node_modules/ready
	CHROMIUM=$${CHROMIUM:-chromium} $(BIN)/$(PYTEST) -m 'history and not exhaustive' tests/browser

# Every state of every view, and every view in every way of showing it.
test-sweeps: .venv/browser node_modules/ready
	$(BIN)/$(PYTEST) -m exhaustive

# Against PyTorch, transformers and Raschka's class.
test-oracle: .venv-torch/ready
	.venv-torch/bin/$(PYTEST) tests/oracle

# The real models, with none of those libraries installed. Downloads 1.2 GB once.
test-real: .venv/browser
	$(BIN)/pytest tests/real

test-wheel: .venv/browser
	$(BIN)/pytest tests/deploy/test_install.py -k a_wheel

# Installs, JupyterLab and the embedding recipes. Needs nginx and quarto on PATH.
test-deploy: .venv/browser
	$(BIN)/pip install -q -e '.[deploy]'
	$(BIN)/$(PYTEST) tests/deploy

# `make test` again, with every dependency at its lower bound.
test-oldest: .venv/browser node_modules/ready .venv-oldest/ready
	.venv-oldest/bin/$(PYTEST) $(QUICK)

# And on the newest Python, Panel and Bokeh that install together. Needs micromamba.
test-newest: .venv/browser node_modules/ready .venv-newest/ready
	.venv-newest/bin/$(PYTEST) $(QUICK)

lint: .venv/lint node_modules/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	node_modules/.bin/biome ci
	node_modules/.bin/tsc

bench: .venv/browser .venv-torch/ready
	$(BIN)/python -m tests.benchmarks $(ONLY)

recordings: .venv/ready
	$(BIN)/python -m ffn_widget.models.recording
	$(BIN)/python -m ffn_widget.views.memory

catalogues: .venv/ready
	$(BIN)/python -m ffn_widget.cli.catalogues

pictures: .venv/browser
	$(BIN)/python -m tests.pictures

.venv/ready: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e .
	touch $@

.venv/browser: .venv/ready
	$(BIN)/pip install -q -e '.[test]'
	$(BIN)/python -m tests.get_browsers
	touch $@

.venv/lint: .venv/ready
	$(BIN)/pip install -q -e '.[lint]'
	touch $@

.venv-torch/ready: pyproject.toml
	$(PYTHON) -m venv .venv-torch
	.venv-torch/bin/pip install -q --no-compile $(TORCH)
	.venv-torch/bin/pip install -q --no-compile -e . 'transformers>=5.27,<6' hypothesis pytest pytest-xdist
	.venv-torch/bin/pip install -q --no-compile --no-deps llms-from-scratch
	touch $@

.venv-oldest/ready: pyproject.toml
	$(PYTHON) -m venv .venv-oldest
	sed -n '/^dependencies/,/^]/s/^ *"\([^>[]*\)[^>]*>=\([^,"]*\).*/\1==\2/p' pyproject.toml > .venv-oldest/pins
	.venv-oldest/bin/pip install -q -c .venv-oldest/pins -e '.[test]'
	touch $@

# A Python that is just out may lack wheels, so the first that has them all is taken.
.venv-newest/ready: pyproject.toml
	for newest in '' '<3.15' '<3.14'; do \
		rm -rf .venv-newest; \
		micromamba create -qy -p ./.venv-newest -c conda-forge "python$$newest" pip && \
		.venv-newest/bin/pip install -q --only-binary :all: -e '.[test]' && touch $@ && break; \
	done
	test -f $@
	.venv-newest/bin/python -c 'import sys, bokeh, panel; print(sys.version, panel.__version__, bokeh.__version__)'

node_modules/ready: package-lock.json
	npm ci
	touch $@
