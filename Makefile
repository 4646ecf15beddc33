PYTHON ?= python3
BIN := .venv/bin
COMPILE := $(BIN)/python -c 'import engine.view'

.PHONY: run test lint install

run: .venv/.installed
	$(BIN)/arena run configs/round_robin.yaml

# The tests need the kernels with and without bounds checks, so both compile at once. They start
# hundreds of processes, which need bytecode even where Python is told not to write it.
test: .venv/.installed-dev
	$(BIN)/python -m compileall -q -x templates arena bots engine
	NUMBA_BOUNDSCHECK=1 $(COMPILE) & $(COMPILE); wait
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: .venv/.installed

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e .
	touch $@

.venv/.installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e '.[dev]'
	touch $@ .venv/.installed
