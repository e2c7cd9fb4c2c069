import gzip
import os
import subprocess
import sys

import pytest
from requests.utils import get_environ_proxies

from bench.networks import NetworkError, downloads
from bench.networks.downloads import as_file, fetch

ENDINGS = ("timeseries1.csv", "sim1_gt_processed.csv", "syntren_p20.zip")
CONTENTS = [f"made up for {ending}".encode() for ending in ENDINGS]


@pytest.fixture
def paths(upstream):
    return list(map(upstream.publish, ENDINGS, CONTENTS))


def files_in(folder):
    return {
        file.relative_to(folder).as_posix()
        for file in folder.rglob("*")
        if file.is_file() and file.name != "lock"
    }


def put(folder, path, contents):
    (folder / path).parent.mkdir(parents=True, exist_ok=True)
    (folder / path).write_bytes(contents)


def test_the_tests_cannot_reach_the_real_addresses():
    assert os.environ["LINGAM_BENCH_DATA"].endswith("no-tables")
    assert get_environ_proxies(downloads.ADDRESS)["https"].startswith("http://127.0.0.1:")


def test_a_file_is_downloaded_once_and_again_if_damaged(upstream, paths):
    assert fetch(*ENDINGS) == fetch(*ENDINGS) == CONTENTS
    assert upstream.asked == paths
    put(downloads.CACHE, paths[1], b"damaged")
    assert fetch(*ENDINGS) == CONTENTS
    assert upstream.asked == [*paths, paths[1]]


def test_without_a_network_one_message_says_where_each_file_goes(upstream, paths):
    upstream.shutdown()
    upstream.server_close()
    with pytest.raises(NetworkError, match="connection failed") as caught:
        fetch(*ENDINGS)
    for path, contents in zip(paths, CONTENTS, strict=True):
        assert downloads.ADDRESS + path in str(caught.value)
        assert f"Put in {(downloads.CACHE / path).parent}:" in str(caught.value)
        put(downloads.CACHE, path, contents)
    assert fetch(*ENDINGS) == CONTENTS


@pytest.mark.parametrize("fault", ["cut", "checksum", "404"])
def test_a_bad_download_is_refused_and_leaves_nothing(upstream, paths, fault):
    fetch(ENDINGS[0])
    if fault == "cut":
        upstream.cut = 5
    elif fault == "checksum":
        upstream.files[paths[1]] += b"!"
    else:
        del upstream.files[paths[1]]
    with pytest.raises(NetworkError, match=fault) as caught:
        fetch(*ENDINGS)
    assert [path in str(caught.value) for path in paths] == [False, True, True]
    assert files_in(downloads.CACHE) == {paths[0]}


def test_a_folder_of_ones_own_is_checked_and_only_read(upstream, paths, tmp_path, monkeypatch):
    monkeypatch.setenv("LINGAM_BENCH_DATA", str(own := tmp_path / "own"))
    put(own, paths[0], CONTENTS[0])
    put(own, paths[1], b"altered")
    assert fetch(ENDINGS[0]) == CONTENTS[:1]
    with pytest.raises(NetworkError, match="LINGAM_BENCH_DATA is set") as caught:
        fetch(*ENDINGS)
    assert f"{paths[1]} (the copy there does not match" in str(caught.value)
    assert str(caught.value).endswith(
        f"{(own / paths[2]).parent}:\n  {downloads.ADDRESS}{paths[2]}"
    )
    assert files_in(own) == set(paths[:2])
    assert (own / paths[1]).read_bytes() == b"altered"
    assert not upstream.asked


def test_parallel_processes_share_one_download(upstream, paths):
    code = f"""
import pathlib, pooch
from bench.networks import downloads as d
d.ADDRESS, d.CACHE = {downloads.ADDRESS!r}, pathlib.Path({str(downloads.CACHE)!r})
d.CHECKSUMS = {downloads.CHECKSUMS!r}
print(flush=True), input()
assert d.fetch(*{ENDINGS!r}) == {CONTENTS!r}
d.as_file("a.gz", "text")
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    processes = [subprocess.Popen([sys.executable, "-c", code], **pipes) for _ in range(3)]
    for process in processes:
        process.stdout.readline()
    for process in processes:  # all are ready, so they start together
        process.stdin.write(b"\n")
        process.stdin.close()
    assert [process.wait(60) for process in processes] == [0, 0, 0]
    assert upstream.asked == paths
    assert len(files_in(downloads.CACHE)) == len(paths) + 1


@pytest.mark.usefixtures("upstream")
def test_a_converted_file_is_never_stale_or_damaged():
    as_file("a.gz", "old").write_bytes(b"damaged")
    for text in ("new", "old"):
        assert gzip.decompress(as_file("a.gz", text).read_bytes()) == text.encode()


@pytest.mark.usefixtures("paths")
def test_a_cache_that_cannot_be_written_is_named():
    downloads.CACHE.write_text("a file is in the way")
    for use in (lambda: fetch(*ENDINGS), lambda: as_file("a.gz", "text")):
        with pytest.raises(NetworkError, match=r"Cannot .*cache"):
            use()
