import re
import shutil
from pathlib import Path

import networkx as nx


def test_the_tutorial(manaphor, root):
    shutil.copy(root / "examples/harbour.txt", "book.txt")
    page = (root / "docs/network.md").read_text(encoding="utf-8")
    for language, block in re.findall(r"^```(\w+)\n(.*?)^```", page, re.S | re.M):
        if language == "csv":
            draft = Path("cast.csv").read_text(encoding="utf-8")
            assert all(name in draft for name in ("Nora Vane", "Tom Hale", ",yes,"))
            Path("cast.csv").write_text(block, encoding="utf-8")
            continue
        line, _, target = block.removeprefix("manaphor ").partition(" > ")
        result = manaphor(line)
        assert (result.exit_code, result.stderr) == (0, ""), block
        if target:
            Path(target.strip()).write_bytes(result.stdout_bytes)

    graph = nx.read_gexf("book.gexf")
    narrators = {"Edith": True, "Nora Vane": False, "Tom Hale": False}
    assert dict(graph.nodes(data="narrator")) == narrators
    assert [edge["together"] > 0 for edge in graph.edges.values()] == [True] * 3
    assert graph["Nora Vane"]["Tom Hale"]["speaking"] > 0
    assert "Nora and I walked down to the harbour." in Path("edges.csv").read_text()
    assert ">Tom Hale</text>" in Path("book.svg").read_text(encoding="utf-8")
    assert Path("together.png").read_bytes().startswith(b"\x89PNG")

    from_text = manaphor("network book.txt --cast cast.csv").stdout
    assert from_text == Path("edges.csv").read_text()
