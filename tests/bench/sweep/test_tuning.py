import json

import pytest

import bench
from bench.store.database import read_results

# The threshold that is right depends on n, and every call says which data it saw.
PICKY = """
import hashlib
from mine import by_variance

def picky(X, threshold=0.3):
    with open("seen.log", "a") as file:
        file.write(f"{hashlib.sha256(X.tobytes()).hexdigest()}\\n")
    return by_variance(X, 0.3 if threshold == len(X) else 99)
"""
GRID = {"target": "picky.py:picky", "grid": {"threshold": [1, 100, 200]}}


def seen(project):
    log = project.folder / "seen.log"
    digests = log.read_text().split() if log.exists() else []
    log.unlink(missing_ok=True)
    return digests


def sweep(project, settings, **keys):
    project.write("picky.py", PICKY)
    keys = {"sample_sizes": [100, 200], "tuning_repetitions": 3} | keys
    return project.sweep(algorithms=["own"], methods={"own": settings}, **keys)


def test_each_combination_of_a_grid_is_a_setting_and_shares_its_fits(project):
    grid = {"alpha": [0.01, 0.05], "pruner": ["lasso", "ebic"]}
    scores = project.sweep(algorithms=["s2"], methods={"s2": {"grid": grid}})
    params = scores.groupby("algorithm", sort=False)["params"].first().map(json.loads)
    assert len(params) == 4
    assert params["s2[alpha=0.01,pruner=ebic]"] == {"alpha": 0.01, "pruner": "ebic"}
    one = project.sweep(
        algorithms=["s2"], methods={"s2": {"params": {"alpha": 0.01, "pruner": "ebic"}}}
    )
    same = scores[scores["algorithm"] == "s2[alpha=0.01,pruner=ebic]"]
    assert one["seconds"].tolist() == same["seconds"].tolist()


def test_a_parameter_that_is_fixed_later_leaves_the_grid(project):
    project.write("conf/algorithm/s2.yaml", "grid: {alpha: [0.01, 0.05]}")
    keys = {"algorithms": ["s2"], "config_dir": "conf"}
    scores = project.sweep(methods={"s2": {"params": {"alpha": 0.2}}}, **keys)
    assert set(scores["algorithm"]) == {"s2"}


def test_a_grids_data_is_simulated_once(project):
    sizes = []

    def counted(truth, n, rng):
        sizes.append(n)
        return rng.laplace(size=(n, len(truth)))

    grid = {"threshold": [k / 10 for k in range(20)]}
    assert len(project.sweep(methods={"by_variance": {"grid": grid}}, simulator=counted)) == 40
    assert sizes == [50, 50]


def test_the_best_setting_is_chosen_for_each_n_on_other_data_and_resumes(project):
    sweep(project, GRID, out="plain")
    scored = set(seen(project))
    scores = sweep(project, GRID | {"tune": True})
    assert set(scores["algorithm"]) == {"own"}
    assert (scores["edges"] > 0).all()
    calls = seen(project)
    assert len(calls) == 2 * (3 * 3 + 2)
    assert not set(calls[:18]) & scored
    assert set(calls[18:]) == scored

    trials = read_results(project.folder / "out").tuning
    assert {t.n: t.params["threshold"] for t in trials if t.chosen} == {100: 100, 200: 200}
    assert [t.fits for t in trials] == [3] * 6
    assert sweep(project, GRID | {"tune": True}).equals(scores)
    assert bench.load_results("out").equals(scores)
    assert len(seen(project)) == 1


def test_the_user_is_told_of_a_best_value_at_the_edge_of_its_grid(project, capsys):
    sweep(project, GRID | {"tune": True}, sample_sizes=[50, 100, 200], tuning_repetitions=1)
    # At n = 100 the best value lies inside, and at n = 50 all tie.
    assert capsys.readouterr().err == (
        "own did best with threshold=200, the greatest value of its grid, at n = 200. "
        "A wider grid may suit it better.\n"
    )


def test_a_setting_that_fails_is_not_chosen(project):
    grid = {"grid": {"threshold": ["text", 0.3]}, "tune": True}
    scores = project.sweep(methods={"by_variance": grid}, tuning_repetitions=2)
    assert set(scores["status"]) == {"ok"}
    assert [(t.failed, t.chosen) for t in read_results(project.folder / "out").tuning] == [
        (2, False),
        (0, True),
    ]


def test_a_real_table_is_never_tuned_on(project):
    keys = {"networks": [], "tables": ["sachs"], "sample_sizes": [853], "tuning_repetitions": 1}
    sweep(project, GRID | {"tune": True, "max_nodes": 37}, **keys)
    *tuning, scored = seen(project)
    assert tuning
    assert scored not in tuning
    with pytest.raises(ValueError, match="never tuned on"):
        sweep(project, GRID | {"tune": True, "max_nodes": 11}, **keys)


def test_a_dry_run_counts_the_tuning_fits(project):
    keys = ["networks=asia", "sample_sizes=50", "repetitions=2", "algorithms=s2", "jobs=1"]
    tuned = ["methods.s2.grid.alpha=1e-30,0.05", "methods.s2.tune=true", "--out", "out"]
    assert "12 of 12 fits" in project.command("run", "--dry-run", *keys, *tuned)[1]
    project.sweep(
        algorithms=["s2"], methods={"s2": {"grid": {"alpha": [1e-30, 0.05]}, "tune": True}}
    )
    assert "0 of 12 fits" in project.command("run", "--dry-run", *keys, *tuned)[1]


def test_a_narrowed_check_keeps_the_baselines_choice(project):
    sweep(project, GRID | {"tune": True}, networks=["asia", "cancer"])
    seen(project)
    assert project.command("check", "--baseline", "out", "networks=asia", "jobs=1")[0] == 0
    assert len(seen(project)) == 4


@pytest.mark.parametrize("values", [[1, 1.0], [1.0, 1], [1, True], [0, False]])
def test_values_that_python_calls_equal_are_told_apart(project, values):
    threshold = f"0.3 if repr(k) == '{values[0]}' else 99"
    code = f"import mine\ndef f(X, k):\n    return mine.by_variance(X, {threshold})"
    project.write("typed.py", code)
    settings = {"f": {"grid": {"k": values}, "tune": True}}
    scores = project.sweep(algorithms=["typed.py:f"], methods=settings, tuning_repetitions=1)
    assert set(scores["params"]) == {json.dumps({"k": values[0]})}
    assert (scores["edges"] > 0).all()
