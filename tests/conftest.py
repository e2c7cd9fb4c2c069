import hashlib
import os
import signal
import socket
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest

from bench.networks import downloads


def pytest_configure(config):
    """Keep every test, and every process that it starts, from the real tables' addresses.

    They read an empty folder in place of a download. Should one unset it, its HTTPS requests go
    to a port of ours that accepts nothing.
    """
    closed = socket.socket()
    closed.bind(("127.0.0.1", 0))
    config.add_cleanup(closed.close)
    os.environ["LINGAM_BENCH_DATA"] = str(Path(__file__).with_name("no-tables"))
    os.environ["https_proxy"] = f"http://127.0.0.1:{closed.getsockname()[1]}"
    os.environ["no_proxy"] = "127.0.0.1,localhost"
    # A shell's background job ignores Ctrl-C, so the tests that send it would wait for ever.
    signal.signal(signal.SIGINT, signal.default_int_handler)


class Upstream(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(path := self.path[1:])
        if path not in self.server.files:
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Length", len(self.server.files[path]))
        self.end_headers()
        self.wfile.write(self.server.files[path][: self.server.cut])

    def log_message(self, *_):
        pass


@pytest.fixture
def upstream(tmp_path, monkeypatch):
    """A loopback server and an empty cache. `publish` serves a made-up file for a real one."""

    def publish(ending, contents):
        (path,) = (path for path in downloads.CHECKSUMS if path.endswith(f"/{ending}"))
        server.files[path] = contents.encode() if isinstance(contents, str) else contents
        monkeypatch.setitem(
            downloads.CHECKSUMS, path, hashlib.sha256(server.files[path]).hexdigest()
        )
        return path

    with ThreadingHTTPServer(("127.0.0.1", 0), Upstream) as server:
        server.files, server.asked, server.cut, server.publish = {}, [], None, publish
        monkeypatch.setattr(downloads, "ADDRESS", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setattr(downloads, "CACHE", tmp_path / "cache")
        monkeypatch.delenv("LINGAM_BENCH_DATA")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def made_up_fmri(upstream):
    """Files for `fmri-5`: two scans of 100 rows, and a graph with a cycle."""
    for scan in (1, 2):
        values = np.random.default_rng(scan).laplace(scan, size=(100, 5))
        rows = [[f"X{k}" for k in range(1, 6)], *values.astype(str)]
        upstream.publish(
            f"sim-0{scan}.Network5_amp.continuous.txt", "\n".join(map("\t".join, rows))
        )
    edges = "1. X1 --> X2\n2. X2 --> X1\n3. X2 --> X3\n4. X4 --> X5\n"
    graph = f"Graph Nodes:\nX1,X2,X3,X4,X5\n\nGraph Edges:\n{edges}"
    upstream.publish("Network5_amp.ground.truth.graph.txt", graph)


@pytest.fixture(autouse=True)
def forget_temporary_modules(tmp_path_factory):
    """Many tests write a `mine.py`, and each must import its own."""
    before = set(sys.modules)
    yield
    temporary = str(tmp_path_factory.getbasetemp())
    for name in sys.modules.keys() - before:
        if str(getattr(sys.modules[name], "__dict__", {}).get("__file__")).startswith(temporary):
            del sys.modules[name]
