import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest

import bench
from bench.methods.method import resolve_method
from bench.workers.pool import Pool
from bench.workers.worker import Job, Task

RUN = """
import bench
bench.run("out", report=False, networks=["asia"], sample_sizes=[50, 60, 70], repetitions=1, jobs=1,
          algorithms=["mine.py:stalls"])
"""


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("sys.exit(0)", "SystemExit"),
        ("os._exit(7)", "EXIT(7)"),
        ("faulthandler.disable(); ctypes.string_at(0)", "SIGSEGV"),
        ("os.fork() or time.sleep(600); os._exit(7)", "died"),
    ],
)
def test_a_failure_costs_only_that_fit_and_is_tried_again(project, capsys, fault, message):
    project.write(
        "faulty.py",
        "import ctypes, faulthandler, os, sys, time, mine\n"
        "def f(X):\n"
        f"    if len(X) == 60 and not os.path.exists('fixed'): {fault}\n"
        "    return mine.by_variance(X)\n",
    )
    keys = {"algorithms": ["faulty.py:f"], "sample_sizes": [50, 60, 70]}
    scores = project.sweep(**keys)
    assert scores["status"].tolist() == ["ok", "ok", "error", "error", "ok", "ok"]
    assert message in scores["error"][2]
    assert capsys.readouterr().err.count("f failed on asia (paper), n = 60") == 1
    project.calls()
    project.write("fixed", "")
    assert set(project.sweep(**keys)["status"]) == {"ok"}
    assert len(project.calls()) == 2 + 1


def test_a_timeout_ends_the_fit_and_its_programs(project):
    project.write("stall", "")
    keys = {"algorithms": ["mine.py:stalls"], "sample_sizes": [60, 50], "repetitions": 1}
    scores = project.sweep(methods={"stalls": {"timeout": 1}}, timeout=1000, **keys)
    assert scores["status"].tolist() == ["ok", "timeout"]
    project.wait_for_stall_to_end()


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_an_ended_run_leaves_no_worker_and_resumes(project, ending):
    project.write("stall", "")
    run = project.start("-c", RUN, stderr=subprocess.DEVNULL)
    project.wait_for_stall()
    project.wait_for(lambda: _stored() == 1)
    run.send_signal(ending)
    run.wait()
    project.wait_for_stall_to_end()
    assert [file.name for file in Path("out").glob("results*")] == ["results.sqlite"]

    Path("stall").unlink()
    project.calls()
    keys = {"algorithms": ["mine.py:stalls"], "sample_sizes": [50, 60, 70], "repetitions": 1}
    resumed = project.sweep(**keys)
    assert len(project.calls()) == 2 + 1
    assert resumed.drop(columns=["seconds", "peak_memory"]).equals(
        project.sweep("b", **keys).drop(columns=["seconds", "peak_memory"])
    )


def _stored():
    try:
        return len(bench.load_results("out"))
    except ValueError:
        return 0


def test_workers_have_one_thread_and_seeded_global_generators(project):
    def random_edge(X):
        from threadpoolctl import threadpool_info

        assert {pool["num_threads"] for pool in threadpool_info()} == {1}
        return np.tril(np.random.random((8, 8)), -1)

    first = project.sweep("a", algorithms=[random_edge])
    second = project.sweep("b", algorithms=[random_edge], jobs=2)
    assert second["status"].tolist() == ["ok", "ok"]
    assert second["weight_error"].equals(first["weight_error"])


def test_data_that_cannot_be_drawn_stops_the_run_with_its_cause(project):
    with pytest.raises(ValueError, match=r"er-30-20 .*rounding swallows"):
        project.sweep(networks=["er-30-20"], data={"weights": [50, 60]})


def test_a_progress_bar_makes_no_semaphore_that_a_killed_worker_would_leak(project):
    project.write(
        "barred.py",
        "import gc, mine\nfrom tqdm import trange\n"
        "from multiprocessing.synchronize import SemLock\n"
        "def f(X):\n"
        "    list(trange(1))\n"
        "    assert not any(isinstance(each, SemLock) for each in gc.get_objects())\n"
        "    return mine.by_variance(X)\n",
    )
    assert project.sweep(algorithms=["barred.py:f"], repetitions=1)["status"].tolist() == ["ok"]


PATCH = """
import numpy as np
from bench.algorithms import S2LiNGAM

def blank(self, X):
    self.adjacency_matrix_ = np.zeros((8, 8))

S2LiNGAM.fit = blank

def f(X):
    return np.zeros((8, 8))
"""


def test_a_method_that_patches_ours_changes_no_other(project, monkeypatch):
    from bench.algorithms import S2LiNGAM

    project.write("patch.py", PATCH)
    alone = project.sweep("alone", algorithms=["s2"])["edges"].tolist()
    assert min(alone) > 0
    keys = ["algorithms=[]", "networks=[asia]", "sample_sizes=[50]", "repetitions=2", "jobs=1"]
    methods = ["--algorithm", "patch.py:f", "--algorithm", "s2"]
    project.start_without_figures("run", "--out", "beside", *keys, *methods).wait()
    assert bench.load_results("beside")["edges"].tolist() == [0, alone[0], 0, alone[1]]
    monkeypatch.setattr(S2LiNGAM, "fit", None)
    assert project.sweep("patched here", algorithms=["s2"])["edges"].tolist() == alone


def test_a_leak_fails_no_other_method_and_not_all_of_its_own_fits(project):
    project.write(
        "leaky.py",
        "import mine, numpy as np, psutil, resource\n"
        "kept, limit = [], psutil.Process().memory_info().vms + 1_500_000_000\n"
        "resource.setrlimit(resource.RLIMIT_AS, (limit, limit))\n"
        "def leaks(X):\n"
        "    kept.append(np.empty(10**9, np.uint8))\n"
        "    return mine.by_variance(X)\n"
        "def needs_room(X):\n"
        "    np.empty(10**9, np.uint8)\n"
        "    return mine.by_variance(X)\n",
    )
    scores = project.sweep(algorithms=["leaky.py:leaks", "leaky.py:needs_room"], repetitions=3)
    assert scores["status"].tolist() == ["ok", "ok", "error", "ok", "ok", "ok"]


@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_two_settings_of_one_file_can_each_use_a_process_pool(project, start):
    project.write(
        "pooled.py",
        "import multiprocessing, numpy as np\n"
        "def row(weight): return [weight] * 8\n"
        "def f(X, weight):\n"
        f"    with multiprocessing.get_context('{start}').Pool(1) as pool:\n"
        "        return np.tril(pool.map(row, [weight] * 8), -1)\n",
    )
    methods = {f"w{w}": {"target": "pooled.py:f", "params": {"weight": w}} for w in (0, 1)}
    scores = project.sweep(algorithms=list(methods), methods=methods, repetitions=1)
    assert scores["status"].tolist() == ["ok", "ok"]
    assert scores["edges"].tolist() == [0, 28]


@pytest.mark.parametrize("ending", ["sys.exit(0)", "1 / 0", "return"])
def test_a_forked_child_that_ends_does_not_hang_the_run(project, ending):
    project.write(
        "forks.py",
        f"import mine, os, sys\ndef f(X):\n    if not os.fork(): {ending}\n"
        "    os.wait()\n    return mine.by_variance(X)\n",
    )
    assert project.sweep(algorithms=["forks.py:f"], timeout=60)["status"].tolist() == ["ok", "ok"]


def test_changing_the_working_folder_on_import_moves_no_results(project):
    project.write("lib/moves.py", "import os\nfrom mine import by_variance\nos.chdir('lib')")
    project.sweep(algorithms=["lib/moves.py:by_variance"])
    assert Path.cwd() == project.folder
    assert set(bench.load_results("out")["status"]) == {"ok"}


def test_missing_cells_are_filled_unless_the_method_takes_them(project):
    code = "def {0}(X):\n    return [[0, 0], [X[0, 0] == 3, 0]]\n"
    project.write("gaps.py", code.format("f") + code.format("g") + "g.allow_nan = True")
    X = np.array([[np.nan, 1], [2, 1], [4, 0]])
    with Pool(1) as pool:
        tasks = [Task(X, 0, [Job(resolve_method(f"gaps.py:{name}"))]) for name in "fg"]
        edges = [len(answer.graph.edges) for some in pool.run(tasks) for _, answer in some]
    assert edges == [1, 0]
