BIN := .venv/bin
INSTALLED := .venv/.installed
# It runs the servers of `up` for minutes, so it goes with the tests of the stack.
SCHEDULE_TEST := tests/flows/test_up.py

.PHONY: install run test test-stack bench lint pins

install: $(INSTALLED)

$(INSTALLED): pyproject.toml infra/pins.txt
	bash infra/install.sh
	touch $@

run: install
	$(BIN)/shelftalk run

test: install
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile --ignore $(SCHEDULE_TEST)

test-stack: install
	OMP_NUM_THREADS=1 $(BIN)/pytest $(SCHEDULE_TEST)
	bash infra/test-stack.sh

bench: install
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint infra/pins.txt ctranslate2
	$(BIN)/python -m tests.benchmarks.speed $(if $(CATALOG),--catalog $(CATALOG)) $(if $(VOICE),--voice $(VOICE)) \
		$(if $(LISTINGS),--listings '$(LISTINGS)') $(if $(FAULTS),--faults '$(FAULTS)') $(OPTIONS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Records what .venv holds now. Without its "+cpu", the torch pin fits every build.
pins:
	{ head -n 1 infra/pins.txt; $(BIN)/pip freeze --exclude-editable | sed 's/+cpu$$//'; } > infra/pins.new
	mv infra/pins.new infra/pins.txt
