BIN := .venv/bin

.PHONY: setup demo test

setup:
	@bash scripts/setup.sh

demo: setup
	$(BIN)/manaphor resolve examples/story.txt

test: setup
	@bash scripts/setup.sh dev en_core_web_sm
	@bash scripts/setup.sh ray || echo "Going on without Ray."
	@bash scripts/setup.sh chromium || echo "Going on without a browser."
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports
	$(BIN)/mypy
	OMP_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist loadfile
