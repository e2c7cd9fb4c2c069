import subprocess
import tomllib
from pathlib import Path

import pytest
import yaml

import bench
from bench.report.figures.selection import pictures_of


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["rnu"], "Did you mean 'run'"),
        (["run", "--algoritm", "x"], "Did you mean '--algorithm'"),
        (["run", "--jobs", "2"], "Did you mean 'jobs=…'"),
        (["run", "--out"], "expected one argument"),
        (["run", "networks=[alram]"], "Did you mean 'alarm'"),
        (["run", "networks=asia", "methods.s2.params.alpha=7"], "Method 's2': alpha must lie"),
        (["run", "--table", "t.csv"], "--truth"),
        (["run", "--config-dir", "absent"], "does not exist"),
        (["run", "networks=asia", "--out", "mine.py"], "is a file"),
        (["run", "-m", "seed=1,2"], "give lists"),
        (["--multirun", "seed=1,2"], "give lists"),
        (["run", "--cfg", "job"], "--dry-run"),
        (["run", "--dry-run", "--metric", "shdd"], "shd"),
        (["run", "hydra.run.dir=x"], "--out"),
        (["run", "--config", "absent.yaml"], "no config file"),
        (["run", "--metric", "shdd"], "Did you mean 'shd'"),
        (["run", "--x", "degre"], "Did you mean 'degree'"),
        (["run", "--simulator", "mine.py:absent"], "Unknown class or function"),
        (["plot", "absent"], "no stored run"),
        (["check", "--baseline", "absent"], "no stored run"),
    ],
)
def test_bad_input_is_one_message_and_leaves_nothing(project, args, message):
    status, out, err = project.command(*args)
    assert (status, out) == (2, "")
    assert message in err.splitlines()[-1]
    assert [path.name for path in project.folder.iterdir()] == ["mine.py"]


def test_help_loads_no_library(project):
    run = project.start(
        "-X", "importtime", "-m", "bench", "--help", stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    out, imports = run.communicate()
    assert "discover" in out
    assert "argparse" in imports
    assert "numpy" not in imports


def test_redirected_output_is_utf_8_whatever_the_code_page(project, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")  # as Windows has it
    project.write("温度.csv", "source,target\nα,温\n")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    for name, expected in ("温度.csv", "α,温"), ("無.csv", "無.csv"):
        run = project.start("-m", "bench", "networks", name, "--edges", **pipes)
        assert expected in run.communicate()[0]


def test_the_version_is_the_same_everywhere(project, capsys):
    with pytest.raises(SystemExit):
        project.command("--version")
    assert capsys.readouterr().out == f"lingam-bench {bench.__version__}\n"
    root = Path(bench.__file__).parents[1]
    assert yaml.safe_load((root / "CITATION.cff").read_bytes())["version"] == bench.__version__
    assert "version" in tomllib.loads((root / "pyproject.toml").read_text())["project"]["dynamic"]


def test_no_users_file_moves_the_output_by_changing_the_working_folder(project, monkeypatch):
    monkeypatch.setattr("bench.report.outputs.pictures_of", lambda found: pictures_of(found)[:1])
    (project.folder / "elsewhere").mkdir()
    project.write(
        "moves.py",
        "import os\nfrom mine import by_variance\nos.chdir('elsewhere')\n"
        "def noise(truth, n, rng): return rng.laplace(size=(n, len(truth)))\n"
        "def extra(truth, estimate): return 7\n",
    )
    own = ["--algorithm", "moves.py:by_variance", "--simulator", "moves.py:noise"]
    keys = ["algorithms=[]", "networks=asia", "sample_sizes=50", "repetitions=2", "jobs=1"]
    view = ["--metric", "moves.py:extra", "--x", "nodes", "--svg"]
    assert project.command("run", *own, *keys, *view, "--out", "out")[0] == 0
    assert Path.cwd() == project.folder
    assert ",extra" in Path("out/scores.csv").read_text()
    assert Path("out/figures/extra-by-nodes.svg").exists()
    assert not Path("elsewhere/out").exists()
