"""The page of `discover`, in a browser."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from selenium.webdriver import ActionChains

from bench.discover import discover, page
from bench.networks import simulate
from bench.store.files import Outputs

QUESTION = "How often in the last twelve months did the patient report {} " + "or the like, " * 9
HOSTILE = "<b>&</script><script>window.ran=1</script>"


def write(found, folder):
    with Outputs(folder) as outputs:
        page.write_page(found, outputs)
    return (folder / "report.html").as_uri()


@pytest.fixture(scope="module")
def wide(tmp_path_factory):
    """70 columns with names of 130 characters."""
    X, _, names = simulate("hepar2", 400, scaling="iscm")
    table = pd.DataFrame(X, columns=[QUESTION.format(name)[:129] + "?" for name in names])
    found = discover(table, algorithm="pairwise", resamples=3, jobs=1)
    return found, write(found, tmp_path_factory.mktemp("wide"))


@pytest.fixture(scope="module")
def chain():
    a, b, c, d = np.random.default_rng(0).laplace(size=(4, 500))
    table = pd.DataFrame({"a": a, "b": a + b, HOSTILE: a + b + c, "\U00013000": d})
    return discover(table, algorithm="pairwise", resamples=10, jobs=1)


@pytest.fixture
def emulate(browser):
    """Sends commands to the browser, and undoes their effect afterwards."""
    yield lambda command, **values: browser.execute_cdp_cmd(f"Emulation.{command}", values)
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": "", "features": []})


def each(browser, selector, expression="e.textContent"):
    found = "[...document.querySelectorAll(arguments[0])]"
    return browser.execute_script(f"return {found}.map((e) => {expression})", selector)


def rows(browser, table):
    names = "[e.cells[0].textContent, e.cells[1].textContent]"
    return sorted(map(tuple, each(browser, f"#{table}-table tbody tr:not([hidden])", names)))


def pairs(frame, name=None):
    every = zip(frame.source, frame.target, strict=True)
    return sorted(pair for pair in every if name is None or name in pair)


def test_the_page_opens_with_the_answer_and_shows_every_row(browser, wide):
    found, address = wide
    browser.get(address)
    answer = each(browser, "h1 + * p")
    assert answer[0] == found.summary[0]
    assert len(answer) == len(found.summary)
    assert not any(name in "".join(answer) for name in found.names)  # they are too long
    assert rows(browser, "edge") == pairs(found.edges)
    assert rows(browser, "effect") == pairs(found.total_effects)


def test_labels_differ_and_stay_in_their_boxes(browser, wide):
    browser.get(wide[1])
    lines = "[...e.querySelectorAll('tspan')].map((line) => line.textContent).join('')"
    assert len(set(each(browser, ".labels text", lines))) == 70
    sides = "((r) => [-r.left, -r.top, r.right, r.bottom])(e.getBoundingClientRect())"
    labels, boxes = (each(browser, part, sides) for part in (".labels text", ".boxes rect"))
    assert (np.array(labels) <= boxes).all()


@pytest.mark.parametrize("by", ["search", "box", "row"])
def test_a_chosen_variable_shows_its_causes_and_effects_alone(browser, wide, by):
    found, address = wide
    browser.get(address)
    name = next(name for name in found.names if "Cirrhosis" in name)
    node = found.names.index(name)
    if by == "search":
        browser.find_element("id", "search").send_keys("report cirrh")
    else:
        part = (
            f".labels text:nth-child({node + 1}) tspan" if by == "box" else f"[data-node='{node}']"
        )
        element = browser.find_element("css selector", part)
        browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
        element.click()
    edges = pairs(found.edges, name)
    assert rows(browser, "edge") == edges != []
    assert rows(browser, "effect") == pairs(found.total_effects, name)
    assert set(each(browser, ".labels title")) == {end for edge in edges for end in edge}
    assert len(each(browser, ".edges path")) == len(edges)
    browser.find_element("id", "show-all").click()
    assert len(each(browser, ".boxes rect")) == 70
    assert rows(browser, "edge") == pairs(found.edges)


def test_a_search_with_several_matches_or_none_says_so(browser, wide):
    browser.get(wide[1])
    search = browser.find_element("id", "search")
    search.send_keys("Hepatitis")
    assert len(each(browser, "#matches button")) == 3
    search.send_keys("zzz")
    assert each(browser, "#matches") == ["No variable matches."]


@pytest.mark.parametrize(("width", "media"), [(360, "screen"), (950, "screen"), (688, "print")])
def test_nodes_and_numbers_stay_on_a_phone_and_on_a4(browser, emulate, wide, width, media):
    emulate("setDeviceMetricsOverride", width=width, height=800, deviceScaleFactor=1, mobile=False)
    emulate("setEmulatedMedia", media=media)
    browser.get(wide[1])
    assert max(each(browser, ".boxes rect, td", "e.getBoundingClientRect().right")) <= width
    assert not any(each(browser, "html, .picture, .pairs", "e.scrollWidth > e.clientWidth"))
    if media == "print":
        assert not any(each(browser, ".picture, .pairs", "e.scrollHeight > e.clientHeight"))


def test_the_dark_theme_follows_the_system(browser, emulate, wide):
    browser.get(wide[1])
    for scheme in ("light", "dark"):
        emulate("setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])
        colours = "[getComputedStyle(e).color, getComputedStyle(e).backgroundColor]"
        for pair in each(browser, "body, #edge-table tr:first-child", colours):
            ink, paper = (int(re.search(r"\d+", colour)[0]) for colour in pair)
            assert (paper - ink if scheme == "light" else ink - paper) > 150


def test_names_stay_text_and_missing_letters_are_announced(browser, chain, tmp_path):
    browser.get(write(chain, tmp_path))
    browser.find_element("id", "search").send_keys("<b>")
    assert rows(browser, "edge") == [("b", HOSTILE)]
    assert browser.execute_script("return window.ran") is None
    assert sum("lacks letters" in note for note in each(browser, "#notes li")) == 1


def test_rows_that_are_cut_are_counted(browser, chain, tmp_path, monkeypatch):
    monkeypatch.setitem(page._BYTES, "effect", 900)
    browser.get(write(chain, tmp_path))
    assert "first 1 of 3 rows. All are in total_effects.csv" in each(browser, "#effect-count")[0]
    browser.find_element("id", "search").send_keys("a")
    assert "of 2 rows for a." in each(browser, "#effect-count")[0]


def test_the_picture_shows_lags_marks_and_doubts(browser, chain, tmp_path):
    edges = chain.edges.iloc[[0] * 6].assign(
        source=["a", "b", "a", "a", "b", "a"],
        target=["b", HOSTILE, "b", "b", "b", HOSTILE],
        lag=[0, 0, 1, 2, 1, 0],
        direction=["uncertain", "uncertain", "directed", "directed", "directed", "directed"],
        failed_checks=["", "linearity", "", "", "", ""],
        sure=[False, False, True, True, True, False],
    )
    browser.get(write(replace(chain, edges=edges), tmp_path))
    assert each(browser, ".tags text") == ["lag 1, 2"]
    assert "b↻ lag 1" in each(browser, ".labels text")[1]
    kinds = ["sure", "not sure", "direction uncertain", "failed check"]
    assert each(browser, "svg > text") == kinds
    assert len(set(each(browser, ".edges path", "e.getAttribute('stroke')"))) == 4
    assert "failed check: linearity" in each(browser, "#edge-table td")


@pytest.fixture(scope="module")
def trial(tmp_path_factory):
    """A category, a U-shaped effect beside a straight one, and a typo."""
    rng = np.random.default_rng(0)
    dose, age, noise = rng.uniform(-2, 2, (3, 600))
    site = rng.choice(["north", HOSTILE, "west"], 600, p=[0.5, 0.25, 0.25])
    harm = dose**2 + 2 * age + 3 * (site == "west") + noise / 2
    table = pd.DataFrame({"site": site, "dose": dose, "age": age, "dose age": noise[::-1]})
    found = discover(table.assign(harm=np.where(np.arange(600) == 7, 90, harm)), jobs=1)
    return found, write(found, tmp_path_factory.mktemp("trial"))


def plot(browser, table, source, target):
    row = f"//table[@id='{table}-table']//tr[th[1]='{source}' and th[2]='{target}']"
    browser.find_element("xpath", f"{row}//button").send_keys("\n")


@pytest.mark.parametrize("source", ["age", "dose", "site"])
def test_the_page_draws_the_points_that_python_does(browser, trial, source):
    found, address = trial
    browser.get(address)
    plot(browser, "edge", source, "harm")
    drawn = np.array(each(browser, "#evidence circle", "[e.cx.baseVal.value, e.cy.baseVal.value]"))
    points = found.plot(source, "harm").axes[0].collections[0].get_offsets()
    assert np.corrcoef(drawn[:, 1], points[:, 1])[0, 1] < -0.9999
    assert np.corrcoef(drawn[:, 0], points[:, 0])[0, 1] > (0.9 if source == "site" else 0.9999)
    assert len(each(browser, "#evidence .aside")) == 1
    assert ("west" in each(browser, "#evidence text")) == (source == "site")
    assert browser.execute_script("return window.ran") is None


def test_an_arrow_can_be_clicked_and_a_variable_reached_by_keyboard(browser, trial):
    browser.get(trial[1])
    browser.find_element("id", "full-size").send_keys("\t\t\n")
    assert rows(browser, "edge") == [("dose", "harm")]
    assert browser.switch_to.active_element.accessible_name == "dose"
    ActionChains(browser).click(browser.find_element("css selector", ".hits path")).perform()
    assert each(browser, "#evidence[open] h3") == ["dose → harm"]


def test_a_whole_name_does_not_hide_the_other_matches(browser, trial):
    browser.get(trial[1])
    browser.find_element("id", "search").send_keys("dose")
    assert each(browser, "#matches button") == ["dose", "dose age"]
    assert rows(browser, "edge") == [("dose", "harm")]


def test_show_all_stays_in_reach_on_a_phone(browser, emulate, trial):
    emulate("setDeviceMetricsOverride", width=360, height=640, deviceScaleFactor=1, mobile=False)
    browser.get(trial[1])
    browser.find_element("css selector", "#effect-table [data-node]").click()
    assert 0 < each(browser, "#show-all", "e.getBoundingClientRect().bottom")[0] <= 640


def test_a_series_shows_its_sums_and_responses(browser, tmp_path):
    found = discover(Path(__file__).with_name("inputs") / "lagged_chain.csv", jobs=1)
    browser.get(write(found, tmp_path))
    assert "2 days" in each(browser, "#effect-table td")
    plot(browser, "effect", "ads", "orders")
    assert "days later" in each(browser, "#evidence text")
    assert len(each(browser, "#evidence .response")) == len(pairs(found.total_effects, "ads")) - 1


def test_a_hidden_cause_is_drawn_with_its_columns(browser, tmp_path):
    def confounded(X):
        return np.array([[0, np.nan, 0], [np.nan, 0, 0], [0, 1, 0]])

    X = np.random.default_rng(0).laplace(size=(100, 3))
    browser.get(write(discover(X, algorithm=confounded, resamples=0), tmp_path))
    assert each(browser, ".labels text")[3:] == ["hidden cause"]
    assert len(each(browser, ".edges [marker-end*=hidden]")) == 2
    browser.find_element("id", "search").send_keys("0")
    assert each(browser, ".labels text") == ["0", "hidden cause"]


def test_a_graph_that_outgrows_the_page_is_cut_and_still_explored(
    browser, wide, tmp_path, monkeypatch
):
    monkeypatch.setattr(page, "_BYTES", dict.fromkeys(page._BYTES, 40_000))
    monkeypatch.setattr(page, "save_drawing", lambda *_: [])  # slow, and not on the page
    browser.get(write(wide[0], tmp_path))
    assert (tmp_path / "report.html").stat().st_size < 500_000
    assert "least confident arrows are left out" in each(browser, "#graph .note")[0]
    quiet = wide[0].edges.source[0]
    browser.find_element("id", "search").send_keys(quiet)
    assert "" in each(browser, ".edges path", "e.style.opacity")
