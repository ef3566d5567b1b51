# Each target sets up what it needs in .venv. Python 3.11 or later is the only requirement.
PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
PROVIDER := tests/service/sign_on/provider

.PHONY: demo test test-slow lint format constraints

demo: .venv/demo-ready
	@$(BIN)/scorewright demo --port $(PORT)

test: .venv/test-ready $(if $(shell command -v npm),$(PROVIDER)/node_modules)
	$(BIN)/pytest -q -m "not slow" --numprocesses auto --maxprocesses 4 --dist worksteal

test-slow: .venv/test-ready
	$(BIN)/pytest -q -m slow

lint: .venv/lint-ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

format: .venv/lint-ready
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .

# Pin the newest versions that work together. Run it with the oldest Python that we support.
constraints:
	folder=$$(mktemp -d) && $(PYTHON) -m venv $$folder \
	  && $$folder/bin/pip install --quiet --editable ".[test,lint]" \
	  && $$folder/bin/pip freeze --exclude-editable > constraints.txt; \
	  status=$$?; rm -rf $$folder; exit $$status

$(BIN)/pip:
	$(PYTHON) -m venv .venv

# The OpenID Connect provider of the tests, which skip it where there is no npm.
$(PROVIDER)/node_modules: $(PROVIDER)/package.json
	@cd $(PROVIDER) && npm install --loglevel error --no-package-lock --no-audit --no-fund --ignore-scripts
	@touch $@

EXTRAS_test := [test]
EXTRAS_lint := [test,lint]

.venv/%-ready: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing into .venv" >&2
	@$(BIN)/pip install --quiet --constraint constraints.txt --editable ".$(EXTRAS_$*)"
	@touch $@
