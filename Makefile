# `make example` and `make test` work on a fresh checkout: each first installs what it needs into .venv.
PYTHON ?= python3
VENV ?= .venv
INSTALL = $(PYTHON) rama_obo/bootstrap/install.py $(VENV)
export PATH := $(abspath $(VENV))/bin:$(abspath .tools)/bin:$(PATH)

.PHONY: example test lint

example: $(VENV)/.installed
	$(VENV)/bin/rama-obo suggest examples/kitchen.obo examples/new_terms.tsv

test: $(VENV)/.installed-dev
	$(VENV)/bin/pytest

lint: $(VENV)/.installed-dev
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy

$(VENV)/.installed: setup.cfg
	$(INSTALL) --editable .
	touch $@

$(VENV)/.installed-dev: $(VENV)/.installed
	$(INSTALL) --editable '.[dev]'
	touch $@
