import subprocess

import pytest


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
