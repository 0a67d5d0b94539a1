import runpy

import numpy as np
import pytest

from project.papers.vala.anaphoricity import wald
from spacy_manaphor.papers.vala.index import load_entries


def row(page, name):
    line = next(line for line in page.splitlines() if line.startswith(f"| {name} |"))
    return [cell.strip() for cell in line.strip("|").split("|")]


def test_the_page_has_the_published_figures_beside_ours(built):
    assert row(built.page, "Texts of the external corpus")[1:] == ["798", "1"]
    # In every scene the members are the last two names.
    assert row(built.page, "RECENT-2")[1:3] == [
        "21.5 / 17.7 / 19.4",
        "100.0 / 100.0 / 100.0",
    ]
    assert row(built.page, "RECENT-4")[2] == "50.0 / 100.0 / 66.7"
    assert row(built.page, "*they*")[1:3] == ["278", "20"]
    assert row(built.page, "Ours, %")[1] == "100.0"


def test_a_preset_is_scored_beside_the_systems(built):
    f1 = row(built.page, "`fast` (raw text)")[2].split()[-1]
    assert float(f1) > 50


def test_the_tables_take_their_places_in_the_docs(built, check_docs):
    def run(docs):
        assert built.run("--docs", str(docs)).exit_code == 0
        return built.page

    check_docs("vala", run)


def test_the_package_names_the_command_for_the_comparison():
    with pytest.raises(SystemExit, match=r"`python -m project\.papers\.vala`"):
        runpy.run_module("spacy_manaphor.papers.vala", run_name="__main__")


def test_an_oracle_improves_the_chains(built):
    alone, oracle = (
        float(row(built.page, name)[2].split()[-1])
        for name in ("alone", "with an oracle")
    )
    assert oracle > alone


def test_the_index_leaves_out_the_dev_novels_and_pride_and_prejudice(built):
    entries = load_entries(built.models / "index.msgpack")
    words = {leaf for entry in entries for leaf in entry.tree.leaves}
    assert {"boys", "PERSON"} <= words
    assert not {"walruses", "officers", "lee"} & words


def test_a_rerun_builds_nothing_and_writes_the_same_page(built):
    before = {path: path.stat().st_mtime_ns for path in built.models.iterdir()}
    assert built.run().exit_code == 0
    assert (built.root / "output").read_text(encoding="utf-8") == built.page
    assert {path: path.stat().st_mtime_ns for path in before} == before


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--labels", "dev novels"),
        ("--corpus", "convert"),
        ("--upstream", "pride-and-prejudice"),
    ],
)
def test_a_wrong_folder_is_named(built, tmp_path, option, message):
    result = built.run(option, str(tmp_path))
    assert result.exit_code == 1
    assert message in result.output


def test_the_regression_matches_a_two_by_two_table():
    cells = {(1, 1): 300, (1, 0): 200, (0, 1): 250, (0, 0): 250}
    rows = np.array([cell for cell, n in cells.items() for _ in range(n)], dtype=float)
    fits = wald(np.column_stack([rows[:, 0], np.zeros(len(rows))]), rows[:, 1])
    # The log odds ratio is ln 1.5, its error the root of the summed 1/n, so z is 3.17.
    assert fits == {
        0: (pytest.approx(0.405, abs=0.003), pytest.approx(0.0015, abs=0.0001))
    }
