PYTHON ?= python3
UV := $(or $(shell command -v uv),.tools/bin/uv)
BIN := .venv/bin
# Unless a Python is named, uv keeps the one that .venv has.
SYNC := $(UV) sync --frozen --inexact --quiet $(if $(filter file,$(origin PYTHON)),,--python $(PYTHON))
# Parts that run together report one after another, where make can do that.
IN_TURN := $(if $(filter output-sync,$(.FEATURES)),--output-sync)
HALF := tests/tables tests/practice tests/players tests/staff

# Trust the system's certificates, as pip does, so that set-up works behind a company proxy.
export UV_SYSTEM_CERTS := 1

.PHONY: run install test test-quick test-quick-a test-quick-b test-browser test-browser-a test-browser-b
.PHONY: test-faults test-main-a test-main-b test-postgresql test-newest compiled lint format dev

run: install
	@exec $(BIN)/python manage.py serve $(ARGS)

install: | $(UV)
	@test -d .venv || echo "Installing into .venv. This happens once."
	@$(SYNC) --no-dev

# Four at a time, as the tests spend much of it waiting on real servers.
test: compiled
	@echo "Running the tests in six parts. Each reports when it ends, after some minutes."
	@$(MAKE) --no-print-directory --keep-going --jobs=4 $(IN_TURN) \
		test-browser-a test-browser-b test-faults test-main-a test-main-b test-postgresql

# The source and the expert, or each server that a test starts would do it again.
compiled: dev
	@$(BIN)/python -m compileall -q tienlen_site staff lobby players gatherings practice tables accounts ledger plumbing
	@$(BIN)/python -c "from tables.bots import levels; levels.warm_up()"

test-quick: dev
	@$(MAKE) --no-print-directory --keep-going --jobs=2 $(IN_TURN) test-quick-a test-quick-b

test-quick-a:
	$(BIN)/pytest -m "not slow" $(HALF)

test-quick-b:
	$(BIN)/pytest -m "not slow" $(addprefix --ignore=,$(HALF))

test-browser: test-browser-a test-browser-b

test-browser-a:
	$(BIN)/pytest tests/browser/test_[a-l]*.py

test-browser-b:
	$(BIN)/pytest tests/browser --ignore-glob='tests/browser/test_[a-l]*.py'

test-main-a:
	$(BIN)/pytest $(HALF)

test-main-b:
	$(BIN)/pytest $(addprefix --ignore=,$(HALF) tests/browser tests/faults)

test-faults:
	$(BIN)/pytest tests/faults

test-postgresql:
	TEST_DATABASE=postgresql $(BIN)/pytest -m both_databases

# `pip install .` ignores the lock, and takes the newest versions that pyproject.toml allows.
test-newest: | $(UV)
	$(UV) venv --quiet --allow-existing --python $(PYTHON) .tools/newest
	$(UV) pip install --quiet --python .tools/newest --upgrade --editable . --group dev
	.tools/newest/bin/pytest -m "not slow" tests/accounts tests/plumbing tests/staff/test_pages.py tests/tienlen_site
	.tools/newest/bin/pytest tests/tienlen_site/runtime/test_daphne.py

lint: dev node_modules
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/deptry .
	node_modules/.bin/biome ci --error-on-warnings
	node_modules/.bin/eslint
	node_modules/.bin/tsc --checkJs

format: dev node_modules
	$(BIN)/ruff format
	$(BIN)/ruff check --fix
	node_modules/.bin/biome check --write

dev: | $(UV)
	@$(SYNC)

node_modules: package-lock.json
	npm ci --silent
	@touch $@

.tools/bin/uv:
	@$(PYTHON) scripts/get_uv.py
