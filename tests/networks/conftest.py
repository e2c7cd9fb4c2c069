import pytest

from bench.networks import load


@pytest.fixture
def read(tmp_path):
    """Load text or bytes from a file whose name gives no hint; returns (nodes, arcs) as sets."""

    def read(content):
        path = tmp_path / "network"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        graph = load(path)
        return set(graph), set(graph.edges)

    return read
