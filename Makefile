PYTHON ?= python3
TORCH ?= torch==2.13.0
BIN = .venv/bin

.PHONY: run test test-all test-oracle test-real test-deploy test-oldest lint bench recordings pictures

run: .venv/ready
	$(BIN)/panel serve app.py

test: .venv/browser
	$(BIN)/pytest

test-all: test test-oracle test-real test-deploy test-oldest

# Against PyTorch, transformers and Raschka's class.
test-oracle: .venv-torch/ready
	.venv-torch/bin/pytest tests/oracle

# The real models, with none of those libraries installed. Downloads 1.2 GB once.
test-real: .venv/browser
	$(BIN)/pytest tests/real

# Installs, JupyterLab and the embedding recipes. Needs nginx and quarto on PATH.
test-deploy: .venv/browser
	$(BIN)/pip install -q -e '.[deploy]'
	$(BIN)/pytest tests/deploy

# The tests again, with every dependency at its lower bound.
test-oldest: .venv/browser .venv-oldest/ready
	.venv-oldest/bin/pytest

lint: .venv/lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/browser .venv-torch/ready
	$(BIN)/python -m tests.benchmarks $(ONLY)

recordings: .venv/ready
	$(BIN)/python -m ffn_widget.models.recording

pictures: .venv/browser
	$(BIN)/python -m tests.pictures

.venv/ready: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e .
	touch $@

.venv/browser: .venv/ready
	$(BIN)/pip install -q -e '.[test]'
	$(BIN)/python -m tests.get_chromium
	touch $@

.venv/lint: .venv/ready
	$(BIN)/pip install -q -e '.[lint]'
	touch $@

.venv-torch/ready: pyproject.toml
	$(PYTHON) -m venv .venv-torch
	.venv-torch/bin/pip install -q $(TORCH)
	.venv-torch/bin/pip install -q -e . 'transformers>=5.27,<6' hypothesis pytest
	.venv-torch/bin/pip install -q --no-deps llms-from-scratch
	touch $@

.venv-oldest/ready: pyproject.toml
	$(PYTHON) -m venv .venv-oldest
	sed -n '/^dependencies/,/^]/s/^ *"\([^>]*\)>=\([^,"]*\).*/\1==\2/p' pyproject.toml > .venv-oldest/pins
	.venv-oldest/bin/pip install -q -c .venv-oldest/pins -e '.[test]'
	touch $@
