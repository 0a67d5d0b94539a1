BIN := .venv/bin

.PHONY: setup demo test

setup:
	@bash scripts/setup.sh

demo: setup
	$(BIN)/manaphor resolve examples/story.txt

test: setup
	@bash scripts/setup.sh dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports
	$(BIN)/mypy
	$(BIN)/pytest
