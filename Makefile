PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

# Make would expand a $ in these. Recipes read SITE and DB from the environment, quoted.
override SITE := $(value SITE)
override DB := $(value DB)
override ARGS := $(value ARGS)
export SITE DB
export DOXYGEN_TO_SQLITE_FROM_MAKE := $(BIN)/doxygen-to-sqlite

.PHONY: help crawl serve check-site test test-slow lint bench bench-listings bench-upgrades census structure docs fixtures old-databases screenshots

help: ## List the targets
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/make \1|\2/p' Makefile | awk -F'|' '{printf "%-22s %s\n", $$1, $$2}'

crawl: .venv/.core ## SITE=<url, folder or archive> [DB=doxygen.db] [ARGS='--name v2']; with no SITE, an example
ifeq ($(SITE),)
	@echo "No SITE given: crawling the bundled example, offline, into $${DB:-example.db}." >&2
	@$(BIN)/python -m tarfile --extract tests/sites/cpp-1.13.2-both-calls.tar.xz build/example
	@$(BIN)/doxygen-to-sqlite crawl --name example --calls $(ARGS) -- "$${DB:-example.db}" build/example
else
	@$(BIN)/doxygen-to-sqlite crawl $(ARGS) -- "$${DB:-doxygen.db}" "$$SITE"
endif

serve: .venv/.browse ## Browse DB (doxygen.db, else example.db) [ARGS='--port 8002']
	@[ -n "$$DB" ] || [ -e doxygen.db ] || [ ! -e example.db ] || DB=example.db; \
	exec $(BIN)/doxygen-to-sqlite serve $(ARGS) -- "$${DB:-doxygen.db}"

check-site: .venv/.core ## SITE=<url>: crawl twice, expect only 304s, and fetch every stored url
	@$(BIN)/python -m tests.live "$${SITE:?give SITE=<url>}"

# Tests start Python many times, and without bytecode each would compile the package again.
PYTEST := PYTHONDONTWRITEBYTECODE= $(BIN)/python -m pytest -q -n 3 --dist worksteal

test: .venv/.dev ## Run the tests of every part, but for the slow ones
	$(PYTEST) -m 'not slow' $(ARGS)

test-slow: .venv/.dev ## Run the other tests: long checks, and repeats over every fixture site
	$(PYTEST) -m slow $(ARGS)

lint: .venv/.dev ## Run ruff, mypy and import-linter
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@# mypy and import-linter find a package by its folder's name, so give them one of links.
	@rm -rf build/lint && mkdir -p build/lint/doxygen_to_sqlite
	@ln -s "$(CURDIR)"/index/* "$(CURDIR)"/crawler build/lint/doxygen_to_sqlite
	$(BIN)/mypy
	PYTHONPATH=build/lint $(BIN)/lint-imports --no-logo

bench: .venv/.bench ## Measure speed and memory [SITE=<folder>] [ARGS='--large <folder>']
	@$(BIN)/python -m benchmarks $${SITE:+--site "$$SITE"} $(ARGS)

bench-listings: .venv/.core ## ARGS='<folders of headers>': compare what listings give with Doxygen's XML
	@$(BIN)/python -m benchmarks.listings $(ARGS)

bench-upgrades: .venv/.core ## ARGS='<old headers> <new headers>': compare compat's verdicts with g++
	@$(BIN)/python -m benchmarks.upgrades $(ARGS)

census: .venv/.core ## Hold crawls of 100 Debian packages against their own pages (for maintainers)
	$(BIN)/python ../shared/reference/census.py --keep build/census --jobs 2 $$(cat ../shared/reference/debian.txt)

structure: .venv/.core ## Hold the structure of 103 sites against their own listings (for maintainers)
	$(BIN)/python ../shared/reference/structure.py --keep build/census --jobs 2 mxnet armnn libeigen3-doc $$(cat ../shared/reference/debian.txt)

docs: .venv/.core ## Regenerate the parts of docs/ that come from the code
	$(BIN)/python -m docs.generate

fixtures: .venv/.core ## Regenerate tests/sites with real Doxygen (needs micromamba, npx and dot)
	$(BIN)/python tests/sites/generate.py $(ARGS)

old-databases: .venv/.core ## ARGS=<format>: have that release write its database in tests/databases
	$(BIN)/python -m tests.databases.generate $(ARGS)

screenshots: .venv/.dev ## Retake the README's pictures (needs Chromium)
	$(BIN)/python -m docs.screenshots

.venv/.core: pyproject.toml constraints.txt
	@echo "Setting up .venv" >&2
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11 ...")'
	@$(PYTHON) -m venv .venv
	@$(PIP) --editable . >&2
	@$(BIN)/python -m compileall -q crawler index
	@touch $@

.venv/.browse: .venv/.core
	@echo "Installing the browse extra" >&2
	@$(PIP) --editable '.[browse]' >&2
	@touch $@

.venv/.%: .venv/.core
	@echo "Installing the $* extra" >&2
	@$(PIP) --editable '.[browse,mcp,$*]' >&2
	@touch $@
