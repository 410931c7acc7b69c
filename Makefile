PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
RUNNABLE := $(VENV)/.runnable
INSTALLED := $(VENV)/.installed
MEM0 := $(VENV)/mem0
NAME_MODEL := $(VENV)/name-model
POSTGRES := $(VENV)/postgres
NODE_PROJECTS := tests/live/node client-ts
# Node 20.19, 22.12 or later, in which `require` can load ES modules.
HAS_NODE := command -v npm >/dev/null && node --eval 'process.exit(process.features.require_module ? 0 : 1)' 2>/dev/null
TEST_TOOLS := $(MEM0)/.installed $(NAME_MODEL)/.installed $(NODE_PROJECTS:%=%/node_modules/.installed)

# The tests import only a part of what they install, so for them compiling is left to the first import.
COMPILE := --compile-bytecode
test: COMPILE :=
unexport PYTHONDONTWRITEBYTECODE

# The checks load Django's settings, which must touch neither your data directory nor your database.
lint client-types: export SHIRUBE_DATA_DIR := $(abspath $(VENV))/lint-data
lint client-types: export DATABASE_URL :=

PYTEST := $(BIN)/pytest --numprocesses 3 --dist loadgroup --no-loadscope-reorder
# These set up whole installations, or go through every page or route of one. CI runs them after `make test`.
SLOW_TESTS := tests/faults tests/managed $(addprefix tests/shirube_site/, \
	ops/test_restore.py ops/test_upgrade.py runtime/test_postgres.py runtime/test_problems.py runtime/test_roles.py \
	runtime/test_serve.py runtime/test_full_disk.py web/test_many_waiting.py runtime/test_web_processes.py) \
	$(addprefix tests/live/,test_end_to_end.py test_every_page.py test_large_imports.py test_privacy.py test_schema.py)
PROPERTY_TESTS = $$(grep -rlE --include='test_*.py' 'hypothesis|count_examples' tests)

define pip-install
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15))' 2>/dev/null || { \
		echo "Shirube needs Python 3.11 to 3.14, and $(PYTHON) is none of those. Name one, as in: make run PYTHON=python3.12" >&2; \
		exit 1; }
	@echo "Installing into $(@D). The first time can take a few minutes."
	@if command -v uv >/dev/null; then \
		{ test -x $(BIN)/python || uv venv --quiet --seed --python "$$(command -v $(PYTHON))" $(VENV); } && \
		uv pip install --quiet --python $(BIN)/python $(COMPILE) $(1); \
	else \
		{ test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV); } && \
		$(BIN)/python -m pip install --quiet $(1); \
	fi
endef

.PHONY: help install run lint test pytest test-slow fuzz faults bench client-types

help:
	@echo "make run      Install, then serve with the demo tenant. Add options with ARGS='--port 8080'."
	@echo "make install  Create $(VENV), which holds the shirube command and the test tools."
	@echo "make lint     Check style, types, layers and migrations."
	@echo "make test     Lint, and run the tests. Choose some with ARGS='tests/memory/recall'."
	@echo "make test-slow  Run the tests that 'make test' leaves out, of whole installations."
	@echo "make fuzz     Run the property tests on many more examples."
	@echo "make faults   Write under load while processes, PostgreSQL and Redis are killed, and check that nothing is lost."
	@echo "make bench    Measure speed. Name the data with LOCOMO=path/to/locomo.json."
	@echo "make client-types  Generate the TypeScript client's types again, after a change to the API."

install: $(INSTALLED)

$(RUNNABLE): pyproject.toml constraints.txt
	$(call pip-install,--constraint constraints.txt --editable .)
	@touch $@

$(INSTALLED): pyproject.toml constraints.txt
	$(call pip-install,--constraint constraints.txt --editable '.[dev]')
	@touch $(RUNNABLE) $@

# The real mem0 client, in a folder that only its test puts on the path.
$(MEM0)/.installed: tests/live/mem0-requirements.txt | $(INSTALLED)
	@rm -rf $(MEM0)
	$(call pip-install,--no-deps --target $(MEM0) --requirement $<)
	@touch $@

# A real spaCy model, which PyPI does not carry. Only the tests of name scrubbing put it on the path.
$(NAME_MODEL)/.installed: | $(INSTALLED)
	@if command -v micromamba >/dev/null; then \
		rm -rf $(@D) && \
		micromamba create --quiet --yes --no-deps --prefix $(abspath $(@D)) --channel conda-forge \
			spacy-model-en_core_web_sm=3.8.0 && touch $@; \
	else \
		echo "Without micromamba, no spaCy model is installed, and the tests of name scrubbing cannot run." >&2; \
	fi

# A PostgreSQL with TLS, which the bundled one lacks.
$(POSTGRES)/.installed: | $(INSTALLED)
	@if command -v micromamba >/dev/null; then \
		rm -rf $(@D) && \
		micromamba create --quiet --yes --prefix $(abspath $(@D)) --channel conda-forge postgresql=18 pgvector=0.8 && \
		touch $@; \
	else \
		echo "Without micromamba, no PostgreSQL with TLS is installed, and the tests of managed databases are skipped." >&2; \
	fi

%/node_modules/.installed: %/package-lock.json
	@if $(HAS_NODE); then \
		(cd $* && npm ci --loglevel error >/dev/null) && touch $@; \
	else \
		echo "Without Node 20.19 or later and npm, the tests that use $* are skipped." >&2; \
	fi

run: $(RUNNABLE)
	@exec $(BIN)/shirube serve --demo $(ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -W "ignore:Got an error checking a consistent migration history" manage.py makemigrations --check --dry-run

client-types: install client-ts/node_modules/.installed
	$(BIN)/python manage.py spectacular --format openapi-json --file $(VENV)/schema.json
	node client-ts/generate.mjs $(VENV)/schema.json >$(VENV)/schema.ts
	mv $(VENV)/schema.ts client-ts/src/schema.ts

# Side by side, because the linters use one core.
test: install $(TEST_TOOLS)
	@$(MAKE) --no-print-directory --jobs 2 --keep-going lint pytest

pytest: install $(TEST_TOOLS)
	$(PYTEST) $(addprefix --ignore ,$(SLOW_TESTS)) $(ARGS)

test-slow: install $(POSTGRES)/.installed
	$(PYTEST) $(SLOW_TESTS) $(ARGS)

fuzz: install
	THOROUGH=1 $(PYTEST) $(PROPERTY_TESTS) $(ARGS)

faults: install
	$(BIN)/python -m tests.faults $(ARGS)

bench: install
	@test -n "$(LOCOMO)" || { echo "Name the LoCoMo data, as in: make bench LOCOMO=path/to/locomo.json" >&2; exit 1; }
	$(BIN)/python -m benchmarks.speed $(LOCOMO) $(ARGS)
