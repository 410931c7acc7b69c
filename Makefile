PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed

# The checks load Django's settings, which must touch neither your data directory nor your database.
lint: export SHIRUBE_DATA_DIR := $(abspath $(VENV))/lint-data
lint: export DATABASE_URL :=

.PHONY: help install run lint test

help:
	@echo "make run      Install, then serve with the demo tenant. Add options with ARGS='--port 8080'."
	@echo "make install  Create $(VENV), which holds the shirube command."
	@echo "make lint     Check style, types, layers and migrations."
	@echo "make test     Lint, then run the tests. Choose some with ARGS='tests/runtime'."

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { \
		echo "Shirube needs Python 3.11 or later, and $(PYTHON) is not. Name one, as in: make run PYTHON=python3.12" >&2; \
		exit 1; }
	@if command -v uv >/dev/null; then \
		{ test -x $(BIN)/python || uv venv --seed --python "$$(command -v $(PYTHON))" $(VENV); } && \
		uv pip install --python $(BIN)/python --compile-bytecode --constraint constraints.txt --editable '.[dev]'; \
	else \
		echo "Installing Shirube into $(VENV). The first time takes a few minutes." && \
		{ test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV); } && \
		$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'; \
	fi
	@touch $@

run: install
	@exec $(BIN)/shirube serve --demo $(ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -W "ignore:Got an error checking a consistent migration history" manage.py makemigrations --check --dry-run

test: lint
	$(BIN)/pytest --numprocesses 3 --dist loadgroup $(ARGS)
