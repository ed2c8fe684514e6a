PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed
OLDEST ?= .venv-oldest

.PHONY: compiled demo test test-oldest lint bench

demo: compiled
	$(BIN)/auditor demo

# One thread a process: the test workers already fill the cores.
test: compiled
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --dist worksteal -ra

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: compiled
	$(BIN)/python benchmarks/compare.py $(ROWS)

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[test]'
	touch $@

# pip compiles no editable package, and with PYTHONDONTWRITEBYTECODE every run would do it again.
compiled: $(READY)
	$(BIN)/python -m compileall -q auditor

# The suite again, with every direct requirement at the lowest version that pyproject.toml allows.
# The generated pages are left out, as older typer and pydantic describe less.
test-oldest: $(OLDEST)/.installed
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(OLDEST)/bin/pytest $(or $(TESTS),--numprocesses auto --dist worksteal) -ra \
		--deselect tests/docs/test_manual.py::test_the_generated_pages_are_current

$(OLDEST)/.installed: pyproject.toml
	$(PYTHON) -m venv --clear $(OLDEST)
	sed 's/\[[a-z]*\]>=/>=/' pyproject.toml | grep -oE '[a-zA-Z0-9_.-]+>=[0-9.]+' \
		| sed 's/>=/==/; s/$$/.*/' > $(OLDEST)/oldest.txt
	$(OLDEST)/bin/pip install --quiet --constraint $(OLDEST)/oldest.txt --editable '.[test]'
	touch $@
