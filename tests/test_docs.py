"""The manual's examples run, and the public names are documented. See docs/contributing.md."""

import doctest
import inspect
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

ROOT = Path(__file__).resolve().parents[1]
reference = SimpleNamespace(**runpy.run_path(ROOT / "scripts" / "reference.py"))
PAGES = [ROOT / "README.md", *sorted(set(ROOT.glob("docs/*.md")) - {reference.PAGE})]
PUBLIC = {
    f"{module}.{name}": value
    for module in reference.MODULES
    for name, value in reference.public_names(module).items()
    if inspect.isfunction(value) or inspect.isclass(value)
}
MOST_SECONDS = 180  # of one block; mark a longer one as not run
BLOCK = re.compile(r"^(?:<!-- (file|not run): (.+) -->\n+)?```(\w*)\n((?s:.*?))^```$", re.MULTILINE)


@pytest.fixture
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))


def check_session(text, names, title):
    test = doctest.DocTestParser().get_doctest(text, names, title, title, 0)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    report = []
    assert not runner.run(test, out=report.append, clear_globs=False).failed, "".join(report)
    names.update(test.globs)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
@pytest.mark.usefixtures("empty_folder")
def test_the_examples_of_a_page_run_in_order(page, monkeypatch):
    if page.name == "tutorial.md":  # its many tiny runs would each start a Python for every core
        monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    names = {"__name__": "__main__"}
    for mark, file, language, code in BLOCK.findall(page.read_text("utf-8")):
        if mark == "file":
            Path(file).parent.mkdir(parents=True, exist_ok=True)
            Path(file).write_text(code, "utf-8")
        elif mark == "not run":
            continue
        elif language == "python":
            exec(compile(code, page.name, "exec"), names)
        elif language == "pycon":
            check_session(code, names, page.name)
        elif language == "sh":
            assert "pip install" not in code, "Mark a block that installs as not run."
            command = ["timeout", str(MOST_SECONDS), "bash", "-ec", code]
            done = subprocess.run(command, capture_output=True, text=True)
            assert done.returncode == 0, f"{code}\n{done.stderr}"


@pytest.mark.parametrize(
    "page",
    [*PAGES, ROOT / "CHANGELOG.md", ROOT / "results" / "published" / "README.md"],
    ids=lambda page: page.relative_to(ROOT).as_posix(),
)
def test_links_lead_to_a_file_and_a_heading(page):
    prose = BLOCK.sub("", page.read_text("utf-8"))
    for file, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], file


@pytest.mark.parametrize("name", PUBLIC)
@pytest.mark.usefixtures("empty_folder")
def test_a_public_name_explains_its_parameters_and_has_an_example(name):
    value = PUBLIC[name]
    parts = reference.sections(reference.own_docstring(value))
    if "(" in reference.call(name, value):
        listed = re.findall(r"^\S[^:\n]*", parts.get("Parameters", ""), re.MULTILINE)
        assert set(re.findall(r"\w+", " ".join(listed))) >= set(inspect.signature(value).parameters)
    assert ">>>" in parts.get("Examples", "")
    members = [member.__doc__ for member in reference.members(value).values()]
    for text in [value.__doc__, *members]:
        check_session(text, dict(vars(inspect.getmodule(value))), name)


def test_the_reference_is_up_to_date():
    assert reference.PAGE.read_text("utf-8") == reference.page(), "Run scripts/reference.py."
