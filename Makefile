PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check --quiet
CATALOGUES := $(wildcard league/site/locale/*/LC_MESSAGES/django.po)

.PHONY: run test test-slow test-fuzz test-processes test-wheel test-peers test-browser lint translations screenshots lock

# ARGS="--port 8080" passes more to `tranca serve`.
run: .venv/.product
	@exec $(BIN)/tranca serve --demo $(ARGS)

test: .venv/.tools
	$(BIN)/pytest -n auto -m "not (browser or peers or processes or slow or wheel)" $(ARGS)

test-slow: .venv/.tools
	$(BIN)/pytest -n auto -m slow $(ARGS)

test-fuzz: .venv/.tools
	$(BIN)/pytest -n auto tests/fuzz $(ARGS)

# Needs curl and jq, for the API's walk-through.
test-processes: .venv/.tools
	$(BIN)/pytest -n auto -m processes $(ARGS)

test-wheel: .venv/.tools
	$(BIN)/pytest -m wheel $(ARGS)

# Needs Node.js, for the npm package that the brackets are compared with.
test-peers: .venv/.tools
	npm install --silent --no-package-lock --prefix benchmarks/peers
	$(BIN)/pytest -m peers $(ARGS)

# Needs Chromium and pdftotext on the PATH, and Node.js to fetch axe-core.
test-browser: .venv/.tools
	npm install --silent --no-package-lock --prefix tests/browser
	$(BIN)/pytest -n auto -m browser $(ARGS)

lint: .venv/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m django makemigrations --check --dry-run --settings=tests.settings
	$(BIN)/python -m translations check

# Bring the catalogues level with the source.
translations: .venv/.tools
	$(BIN)/python -m translations update

screenshots: .venv/.tools
	$(BIN)/python -m docs.screenshots

# Pin the newest versions that pyproject.toml allows.
lock:
	folder=$$(mktemp -d) && $(PYTHON) -m venv $$folder && $$folder/bin/pip install --quiet '.[dev]' \
		&& $$folder/bin/pip freeze --exclude tranca > requirements.lock && rm -r $$folder

$(BIN)/python:
	$(PYTHON) -m venv .venv

# The lock file is a constraint, so that running the product doesn't wait for the test tools to install.
# Installing also compiles the catalogues.
.venv/.product: requirements.lock pyproject.toml $(CATALOGUES) | $(BIN)/python
	@echo "Installing Tranca into .venv ..." >&2
	@$(PIP) install --constraint requirements.lock --editable .
	@$(BIN)/python -m compileall -q -j0 clubs league matches
	@touch $@

.venv/.tools: .venv/.product
	$(PIP) install --requirement requirements.lock
	@touch $@
