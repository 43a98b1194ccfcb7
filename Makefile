# Every target sets up .venv first.
PYTHON ?= python3
BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: demo test lint install benchmark

demo: install
	$(BIN)/spacy-anaphora resolve --text "John met Mary at the station. It was raining, so they took a taxi. She paid the driver."

test: install
	$(BIN)/python -m pytest

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: install .venv-fastcoref/installed
	$(BIN)/python benchmarks/speed.py $(ARGS)

# fastcoref needs an older transformers. It borrows torch from .venv, so both run on the same one.
SITE := -c "import sysconfig; print(sysconfig.get_path('purelib'))"
.venv-fastcoref/installed: benchmarks/fastcoref.txt | install
	$(BIN)/python -m venv --clear .venv-fastcoref
	ln -s "$$($(BIN)/python $(SITE))"/*torch* "$$(.venv-fastcoref/bin/python $(SITE))"
	.venv-fastcoref/bin/python -m pip install --quiet -r $<
	.venv-fastcoref/bin/python benchmarks/speed_worker.py --make-fastcoref-model
	touch $@

install: .venv/installed

.venv/installed: requirements.txt setup.cfg
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	$(BIN)/python -m pip install --quiet --no-deps -e .
	touch $@
