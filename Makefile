PYTHON ?= python3
export PATH := $(CURDIR)/.venv/bin:$(PATH)

.PHONY: build test lint dictionary
build: .venv/installed
	.venv/bin/dvc repro

test: .venv/installed
	.venv/bin/pytest -n 2 --dist loadfile

# mypy cannot see that the top-level folders install as one namespace, so it reads them through links.
lint: .venv/installed
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	@rm -rf build/typing && mkdir -p build/typing/hessdb
	@for path in hessdb/* schema etl model queries; do ln -s ../../../$$path build/typing/hessdb/; done
	cd build/typing && ../../.venv/bin/mypy --config-file ../../pyproject.toml --cache-dir ../../.mypy_cache -p hessdb

dictionary: .venv/installed
	.venv/bin/python -m hessdb.schema.dictionary > docs/data-dictionary.md

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet --requirement requirements.txt
	.venv/bin/python -m pip install --quiet --no-deps --editable .
	touch $@
