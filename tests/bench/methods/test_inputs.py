"""No stored fit is used once something that it loaded or opened has changed."""

import os
import py_compile
from pathlib import Path

import pytest

from bench.methods import inputs

IN_CHILD = "def read(_):\n    import helper\n    return helper.W"


def edges(project, **keys):
    return project.sweep(**{"algorithms": ["lib/m.py:f"], "repetitions": 1} | keys)[
        "edges"
    ].tolist()


def edit_unnoticed(file, text):
    """Same size and time, so that Python would still trust a .pyc."""
    before = Path(file).stat()
    Path(file).write_text(text)
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.parametrize(
    ("top", "inside", "helper"),
    [
        ("from .helper import W", "", "lib/helper.py"),
        ("sys.path.insert(0, 'far'); from helper import W", "", "far/helper.py"),
        ("", "W = importlib.import_module('hel' + 'per').W", "lib/helper.py"),
        ("from pkg import *; W = part.W", "", "pkg/part.py"),
        ("sys.path.append('site-packages')", "from own import W", "site-packages/own.py"),
        ("W = int(open('settings.txt').read()[-1])", "", "settings.txt"),
        ("", "W = np.loadtxt('settings.txt', usecols=2)", "settings.txt"),
        (IN_CHILD, "W = multiprocessing.get_context('fork').Pool(1).apply(read, [0])", "helper.py"),
        ("", "W = int(subprocess.check_output(['cat', 'settings.txt'])[-1:])", "settings.txt"),
    ],
)
def test_an_edited_input_is_never_answered_from_old_fits(project, capsys, top, inside, helper):
    project.write_method("lib/m.py", top=top, inside=inside)
    project.write("pkg/__init__.py", "__all__ = ['part']")
    project.write(helper, "W = 0")
    if helper.endswith(".py"):
        py_compile.compile(helper)
    assert edges(project) == [0]
    edit_unnoticed(helper, "W = 1")
    assert edges(project) == [28]
    assert f"{Path(helper).name} has changed" in capsys.readouterr().err
    edit_unnoticed(helper, "W = 0")
    project.write("lib/unrelated.py", "W = 3")
    assert edges(project) == [0]
    assert len(project.calls()) == 2 + 1


@pytest.mark.parametrize(
    ("inside", "new_file"),
    [
        ("from helper import W", "lib/helper.py"),
        ("try: from extra import W\n    except ImportError: W = 0", "extra.py"),
        ("try: W = len(open('extra.txt').read())\n    except OSError: W = 0", "extra.txt"),
    ],
)
def test_a_file_that_appears_counts_as_a_change(project, inside, new_file):
    project.write_method("lib/m.py", top="", inside=inside)
    project.write("helper.py", "W = 0")
    assert edges(project) == [0]
    project.write(new_file, "W = 1")
    assert edges(project) == [28]


def test_a_helper_edited_during_a_run_spoils_no_fit(project):
    edit = "pathlib.Path('helper.py').write_text('W = 1')"
    inside = f"if len(X) == 50: {edit}; os._exit(1)"
    project.write_method("lib/m.py", top="from helper import W", inside=inside)
    project.write("helper.py", "W = 0")
    assert edges(project, sample_sizes=[50, 60])[1] == 0  # in a new process, but as the run began
    assert edges(project, sample_sizes=[60]) == [28]


def test_what_a_method_writes_is_no_input(project):
    inside = (
        "open('count', 'a').write('x'); W = bool(open('count').read()); "
        "os.system('date +%N > made'); open('made').read()"
    )
    project.write_method("lib/m.py", top="", inside=inside)
    edges(project, repetitions=2)
    edges(project, repetitions=2)
    assert len(project.calls()) == 2 + 1


def test_two_versions_of_a_method_keep_their_own_helpers(project):
    for weight in 0, 1:
        project.write(f"v{weight}/helper.py", f"W = {weight}")
        project.write_method(f"v{weight}/m.py", top="", inside="from helper import W")
    assert edges(project, algorithms={"old": "v0/m.py:f", "new": "v1/m.py:f"}) == [0, 28]


def test_large_libraries_count_by_version_and_numpy_does_not_count(project, monkeypatch):
    project.write_method("lib/m.py", top="W = 0", inside="__import__('scipy')")
    edges(project, repetitions=2)
    project.calls()
    for upgraded, fits in ("numpy", 1), ("scipy", 2):
        real = inputs.version
        monkeypatch.setattr(inputs, "version", lambda n, r=real, u=upgraded: r(n) + "1" * (n == u))
        edges(project, repetitions=2)
        assert len(project.calls()) == fits
