PYTHON ?= python3
BIN := .venv/bin
PIP ?= $(BIN)/python -m pip

.PHONY: lab quick test lint lint-js notebooks wheel-check

# Open JupyterLab on the first notebook. ARGS goes to Jupyter: make lab ARGS=--port=8890
lab: .venv/installed
	$(BIN)/verbclust-lab $(ARGS)

PYTEST := OMP_NUM_THREADS=1 $(BIN)/python -m pytest -q -rfEs \
	--numprocesses=auto --maxprocesses=4 --dist=loadfile --no-loadscope-reorder

# Run the tests that need no browser, parser or compiled kernel.
quick: .venv/installed-dev
	$(PYTEST) -m "not slow" --ignore=tests/browser --ignore=tests/uses/encoder tests

# Run the unit, documentation and browser tests, and every notebook against its saved outputs.
# A file stays with one worker, as a notebook's cells must.
test: .venv/installed-dev
	$(PYTEST) --durations=5 --doctest-modules --ignore=notebooks/refresh.py \
		--nbval --nbval-current-env --nbval-sanitize-with tests/nbval.cfg \
		notebooks tests verbclust_lab
	@$(BIN)/python -c "from tests.browser.lab import find_chromium; find_chromium() or \
		print('The browser tests were SKIPPED: put Chromium on PATH to run them.')"

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# The only target that needs Node.
lint-js:
	cd .ci/js && npm install --silent --no-audit --no-fund
	$(PYTHON) .ci/check_js.py

# Refresh the saved outputs of every notebook, or of some: make notebooks ONLY=notebooks/01_tour.ipynb
notebooks: .venv/installed-dev
	$(BIN)/python notebooks/refresh.py $(ONLY)

# Install the built wheel in a new environment, make it read-only, and use it as a newcomer would.
wheel-check: .venv/installed-dev
	$(BIN)/python .ci/check_install.py

$(BIN)/pip:
	@$(PYTHON) -c "import sys; sys.version_info >= (3, 11) or \
		sys.exit('verbclust-lab needs Python 3.11 or later. Name one: make lab PYTHON=python3.12')"
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(PIP) install --editable .
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(PIP) install --quiet --editable '.[dev]'
	@touch $@ .venv/installed
