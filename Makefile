PYTHON ?= python3
export PATH := $(CURDIR)/.venv/bin:$(PATH)
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: demo test test-accounts test-browser test-slow audit benchmark

demo: $(INSTALLED)
	$(BIN)/python -m tools.demo

test: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/grovelab build --check
	$(BIN)/pytest -q -n auto --dist loadgroup

# Needs root: it makes four Unix accounts and two groups, and removes them afterwards.
test-accounts: $(INSTALLED)
	$(BIN)/pytest -q -x tests/server/test_accounts.py

# Needs chromium and pdftotext on PATH.
test-browser: $(INSTALLED)
	$(BIN)/pytest -q -m browser tests/browser

test-slow: $(INSTALLED)
	$(BIN)/pytest -q -m slow -n auto --dist loadgroup

audit: $(INSTALLED)
	$(BIN)/grovelab audit --seeds 100 --mutants

benchmark: $(INSTALLED)
	$(BIN)/python -m benchmarks

$(INSTALLED): pyproject.toml constraints.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
