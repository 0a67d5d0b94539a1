import json

import pytest

from spacy_manaphor import to_json
from spacy_manaphor.ray import Resolver

TEXTS = [f"Ann met Tom in room {n} and they took the red one." for n in range(20)]


@pytest.fixture
def cluster(monkeypatch, tmp_path):
    # Without this file Ray asks the clouds' metadata servers where it is running,
    # even when its usage statistics are off.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("{}")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    # This keeps the cluster on the loopback address.
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    ray = pytest.importorskip("ray")
    monkeypatch.setattr("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False)
    ray.init(
        address="local",
        num_cpus=2,
        num_gpus=0,
        include_dashboard=False,
        object_store_memory=200_000_000,
        _node_ip_address="127.0.0.1",
    )
    yield ray
    ray.shutdown()


def test_a_cluster_gives_the_results_of_one_process(cluster, fast_nlp):
    rows = [{"id": n, "text": text} for n, text in enumerate([*TEXTS, "", None])]
    resolved = cluster.data.from_items(rows, override_num_blocks=3).map_batches(
        Resolver,
        fn_constructor_kwargs={"preset": "fast"},
        batch_size=8,
        compute=cluster.data.ActorPoolStrategy(size=1),
    )
    *good, bad = sorted(resolved.take_all(), key=lambda row: row["id"])
    expected = [to_json(fast_nlp(text)) for text in [*TEXTS, ""]]
    assert [json.loads(row["anaphora"]) for row in good] == expected
    assert {row["anaphora_error"] for row in good} == {""}
    assert (bad["anaphora"], "not a string" in bad["anaphora_error"]) == ("", True)


def test_a_missing_column_is_named(fast_nlp, monkeypatch):
    monkeypatch.setattr("spacy_manaphor.long.engine.assemble", lambda *a, **k: fast_nlp)
    with pytest.raises(ValueError, match=r"no column 'text', only \['body'\]"):
        Resolver("fast")({"body": TEXTS})
